import type { InspectedTable, Inspection } from "../../api/inspect.ts";
import { describeCoding } from "../../codes/vocabulary.ts";
import { type Table, tableOf } from "../../output/table.ts";
import { counted, firstFew, withCommas } from "../../support/wording.ts";

const ORDERS = { date: "by date", visit_order: "by visit_order", visit_id: "by visit id", none: "not known" };
const MOST_TABLES_SHOWN = 3;

type Line = [label: string, value: string | undefined];

function section(title: string, lines: Line[]): string {
  const shown = lines.filter(([, value]) => value);
  const width = Math.max(...shown.map(([label]) => label.length));
  return [title, ...shown.map(([label, value]) => `  ${label.padEnd(width)}  ${value}`)].join("\n");
}

function describeTable({ name, roles, unused }: InspectedTable, format: string): string {
  const lines = Object.entries(roles).map(([role, columns]): Line => {
    return [
      role,
      columns.length > 4 ? `${columns[0]} … ${columns.at(-1)} (${columns.length} columns)` : columns.join(", "),
    ];
  });
  return section(`${name} (${format})`, [...lines, ["not used", firstFew(unused)]]);
}

function describeCounts({ rows, excluded }: Inspection): string {
  const all = Object.values(excluded).reduce((sum, count) => sum + count, rows);
  const line = (count: number, what: string): Line => [withCommas(count).padStart(withCommas(all).length), what];
  const reasons = Object.entries(excluded).map(([reason, count]) => line(count, `excluded: ${reason}`));
  return section("Rows, one for each diagnosis", [line(all, "read"), ...reasons, line(rows, "kept")]);
}

export function inspectionText(found: Inspection): string {
  const { tables, format, period, ages, sexes, commonest } = found;
  const moreTables = tables.length - MOST_TABLES_SHOWN;
  const cohort = section("Cohort", [
    ["patients", withCommas(found.patients)],
    ["visits", withCommas(found.visits)],
    [
      "codes",
      `${withCommas(found.codes)} (${describeCoding({ system: found.codeSystem, group: found.group, isConverted: found.converted !== undefined })})`,
    ],
    ["order of visits", ORDERS[found.order]],
    ["main diagnosis", found.ranked ? "known" : "not known"],
    ["dates", period?.join(" to ")],
    ["ages", ages?.join(" to ")],
    [
      "sexes",
      sexes &&
        Object.entries(sexes)
          .flatMap(([sex, count]) => (count > 0 ? `${withCommas(count)} ${sex}` : []))
          .join(", "),
    ],
  ]);
  const common = commonest.map(
    ({ code, name, patients }): Line => [code, `${name} (${counted(patients, "patient")})`.trim()],
  );
  return [
    ...tables.slice(0, MOST_TABLES_SHOWN).map((table) => describeTable(table, format)),
    ...(moreTables > 0 ? [`and ${counted(moreTables, "more table")}`] : []),
    describeCounts(found),
    ...(found.rows > 0 ? [cohort, section("Commonest", common)] : []),
  ].join("\n\n");
}

export function inspectionTable({ rows, patients, visits, codes, excluded }: Inspection): Table {
  const counts = [
    ...Object.entries({ rows, patients, visits, codes }),
    ...Object.entries(excluded).map(([reason, count]) => [`excluded: ${reason}`, count] as const),
  ];
  return tableOf(counts, { what: ([what]) => what, count: ([, count]) => count });
}
