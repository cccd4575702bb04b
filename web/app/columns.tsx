import type { ReactNode } from "react";
import type { SampledColumn, SampledTable } from "../../src/app/state.ts";
import type { Role } from "../../src/input/source/roles.ts";
import { Select } from "../parts/controls.tsx";
import { Scroller } from "../parts/layout.tsx";
import { Meanings, useChoosing } from "./message.tsx";
import { useApp } from "./server.ts";
import { columnsWith, givingRole, MEANINGS, ROLE_NAMES } from "./settings.ts";

const VALUES_SHOWN = 5;
const ROLES = Object.keys(ROLE_NAMES) as Role[];

/** Each table's columns, with sample values and a role to choose. */
export function Columns({ tables, isSettled }: { tables: SampledTable[]; isSettled: boolean }): ReactNode {
  const { settings } = useApp().state;
  const choose = useChoosing();
  const chosen = Object.keys(settings.map ?? {});

  function row({ name, values, roles }: SampledColumn): ReactNode {
    const role =
      ROLES.find((each) =>
        chosen.includes(each) ? columnsWith(each, tables, settings).includes(name) : roles.includes(each),
      ) ?? "";
    return (
      <tr key={name}>
        <th scope="row">{name}</th>
        <td>
          {values.slice(0, VALUES_SHOWN).map((value) => (
            <code key={value}>{value}</code>
          ))}
          {role && MEANINGS[role] && (
            <details>
              <summary>Say what its values mean</summary>
              <Meanings role={role} values={{}} />
            </details>
          )}
        </td>
        <td>
          <Select
            isInline
            label={`Role of ${name}`}
            choices={[["", isSettled ? "Not used" : "Not decided"], ...Object.entries(ROLE_NAMES)]}
            value={role}
            onChange={(other) => choose(givingRole(name, other as Role | "", tables, settings))}
          />
        </td>
      </tr>
    );
  }

  return tables.map(({ name, columns }) => (
    <details key={name} open={tables.length <= 4}>
      <summary>{name}</summary>
      <Scroller>
        <table className="text-table">
          <thead>
            <tr>
              <th>Column</th>
              <th>Sample values</th>
              <th>Read as</th>
            </tr>
          </thead>
          <tbody>{columns.map(row)}</tbody>
        </table>
      </Scroller>
    </details>
  ));
}
