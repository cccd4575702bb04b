import { termsOf } from "../codes/ranges.ts";
import { matchCodes } from "../codes/selection.ts";
import { namesOf } from "../codes/titles.ts";
import { describeCoding } from "../codes/vocabulary.ts";
import { type Cohort, NO_DAY } from "../cohort/cohort.ts";
import { requiredFollowUp } from "../cohort/follow-up.ts";
import type { FollowUpSummary } from "../cohort/follow-up-summary.ts";
import { type CohortFilter, FILTER_OPTIONS } from "../cohort/options.ts";
import { type Strata, stratify } from "../cohort/strata.ts";
import { pick } from "../options/declare.ts";
import type { Column, Table } from "../output/table.ts";
import { independentColumns } from "../statistics/linear-system.ts";
import { daysOf, isoDate } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { packageVersion } from "../support/package-files.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { firstFew } from "../support/wording.ts";
import { chooseControls, compareControls, standingAmong } from "./controls.ts";
import { countRows } from "./counts.ts";
import { characteristicOf, covariatesOf, modelColumns, type Selection } from "./covariates.ts";
import { doubtsAbout } from "./doubts.ts";
import { type FollowedCohort, findEntries, LEFT_OUT, type Outcome } from "./entries.ts";
import { incidenceOf, sidesOf } from "./incidence.ts";
import { matchEntries, matchedOn, type Rows } from "./matching.ts";
import type { DesignOptions } from "./options.ts";
import { checkProportionalHazards, compare, compareSubgroups } from "./ratios.ts";
import type { Design, OutcomeResult, Study } from "./study.ts";

type Options = DesignOptions & CohortFilter & Task;

const DEFAULT_WITHIN = "5y";
const LONGEST_WITHIN = "100y";
const MOST_CONTROLS_GIVEN = 200;

interface Plan {
  cohort: FollowedCohort;
  design: Design;
  exposure: Uint8Array;
  adjusted: Selection[];
  controls: number[];
  strata: Strata[];
}

function select({ vocabulary }: Cohort, typed: string, key: string, task: Task): Selection {
  const { selected, unmatched } = matchCodes(typed, vocabulary, key, task);
  const lacking = (option: (key: string) => string): string =>
    `No diagnosis in the data matches ${firstFew(unmatched)} in ${option(key)}.`;
  if (!selected.includes(1)) throw new SequelaError(lacking);
  if (unmatched.length > 0) task.onNotice?.(lacking);
  const codes = vocabulary.codes.filter((_, item) => selected[item]);
  const [name] = codes.length === 1 ? namesOf({ ...vocabulary, codes }) : [];
  return { typed, label: name ? `${name} (${codes[0]})` : typed, items: selected };
}

function outcomeOf(cohort: Cohort, typed: string, task: Task): Omit<Selection, "items"> & { outcome: Outcome } {
  const word = typed.trim().toLowerCase();
  if (word === "readmission")
    return { typed, label: cohort.settings ? "Readmission" : "Any further visit", outcome: word };
  if (word !== "death") {
    const { items, ...named } = select(cohort, typed, "outcome", task);
    return { ...named, outcome: items };
  }
  if (cohort.deathDays?.some((day) => day !== NO_DAY)) return { typed, label: "Death", outcome: word };
  throw new SequelaError(
    (option) => `These records hold no death. Name its column with ${option({ map: { death_date: "COLUMN" } })}.`,
  );
}

function exportedRows(
  { patientIds, followUp }: FollowedCohort,
  rows: Rows,
  covariates: ReturnType<typeof modelColumns>,
  outcome: string,
): Table {
  const numbers = (name: string, values: ArrayLike<number>): Column => ({ name, kind: "number", values });
  const texts = (name: string, values: string[]): Column => ({ name, kind: "text", values });
  const dates = new Map<number, string>();
  const columns = [
    texts(
      "patient_id",
      Array.from(rows.patients, (patient) => patientIds?.[patient] ?? String(patient + 1)),
    ),
    numbers("exposed", rows.isExposed),
    numbers("days", rows.days),
    numbers("event", rows.endings),
    numbers("weight", rows.weights),
    numbers("matched_set", rows.sets),
    texts(
      "entry_date",
      Array.from(rows.visits, (visit) => dates.getOrInsertComputed(followUp.from[visit], isoDate)),
    ),
    ...covariates.map(({ column, values }) => numbers(column, values)),
    texts("outcome", Array(rows.days.length).fill(outcome)),
  ];
  return { rowCount: rows.days.length, columns };
}

function refuseEmpty({ leftOut }: OutcomeResult["flow"], label: string): never {
  const reasons = leftOut
    .filter(({ patients }) => patients > 0)
    .map(({ reason, patients }) => `${reason.toLowerCase()} (${patients})`);
  throw new SequelaError(`No exposed patient is left to follow for ${label}: ${reasons.join(", ")}.`);
}

function studyOutcome(
  plan: Plan,
  { typed, label, outcome }: ReturnType<typeof outcomeOf>,
): { result: OutcomeResult; table: () => Table } {
  const { cohort, design, exposure } = plan;
  const { entries, flow } = findEntries(cohort, exposure, outcome, design);
  const { rows, unmatched } = matchEntries(cohort, entries, design.comparators);
  flow.leftOut = flow.leftOut
    .map((each) => (each.reason === LEFT_OUT.unmatched ? { ...each, patients: unmatched } : each))
    .filter(
      ({ reason }) =>
        (reason !== LEFT_OUT.lag || design.lagDays > 0) && (reason !== LEFT_OUT.washout || design.washoutDays > 0),
    )
    .filter(
      ({ reason }) =>
        (reason !== LEFT_OUT.filtered || cohort.studied) &&
        (reason !== LEFT_OUT.prevalent || typeof outcome !== "string"),
    );
  if (rows.days.length === 0) refuseEmpty(flow, label);
  const covariates = covariatesOf(cohort, rows, plan.adjusted, exposure);
  const modelled = modelColumns(covariates);
  const columns = modelled.map(({ values }) => values);
  const adjusted = compare(rows, columns);
  const result: OutcomeResult = {
    outcome: typed,
    label,
    isDeath: outcome === "death",
    ...adjusted,
    crudeHazardRatio: compare({ ...rows, weights: undefined }, []).hazardRatio,
    adjustedFor: independentColumns([rows.isExposed, ...columns])
      .slice(1)
      .map((place) => modelled[place - 1].name),
    doubts: [],
    flow,
    sides: sidesOf(rows, design.lagDays),
    characteristics: covariates.map((covariate) => characteristicOf(covariate, rows)),
    proportionalHazards: checkProportionalHazards(rows, columns),
    subgroups: plan.strata.flatMap((strata) => compareSubgroups(rows, columns, strata)),
    controls: standingAmong(compareControls(cohort, rows, plan.controls, exposure, design), adjusted.hazardRatio),
    enteredAtFirstVisit: countRows(rows, (row) => rows.episodes[row] === 1).exposed.entries,
    cumulativeIncidence: incidenceOf(rows, design.withinDays),
  };
  return {
    result: { ...result, doubts: doubtsAbout(result, design) },
    table: () => exportedRows(cohort, rows, modelled, typed),
  };
}

function controlsOf(cohort: FollowedCohort, exposure: Uint8Array, outcomes: Outcome[], options: Options): number[] {
  const studied = outcomes.filter((outcome) => typeof outcome !== "string");
  if (options.controls === undefined) return chooseControls(cohort, exposure, studied);
  const { items } = select(cohort, [options.controls].flat().join(), "controls", options);
  const given = [...indexesWhere(items.length, (item) => items[item] === 1 && !exposure[item])];
  if (given.length <= MOST_CONTROLS_GIVEN) return given;
  throw new SequelaError((option) => `${option("controls")} names over ${MOST_CONTROLS_GIVEN} diseases. Give fewer.`);
}

/** A matched cohort study in a cohort from `followCohort`. `rows` gives the analysed rows, a table for each outcome. */
export async function runStudy(followed: Cohort, options: Options): Promise<{ study: Study; rows: () => Table[] }> {
  requiredFollowUp(followed, "exposure");
  const cohort = followed as FollowedCohort;
  const {
    within: withinDays = daysOf(DEFAULT_WITHIN),
    washout: washoutDays = 0,
    lag: lagDays = 0,
    by,
    ageBands,
  } = options;
  if (lagDays >= withinDays || withinDays > daysOf(LONGEST_WITHIN)) {
    throw new SequelaError(
      (option) => `${option("within")} must be longer than ${option("lag")}, and at most ${LONGEST_WITHIN}.`,
    );
  }
  const exposure = select(cohort, [options.exposure].flat().join(), "exposure", options);
  const outcomes = [options.outcome].flat().map((typed) => outcomeOf(cohort, typed, options));
  const design: Design = {
    exposure: exposure.typed,
    exposureLabel: exposure.label,
    withinDays,
    washoutDays,
    lagDays,
    comparators: options.comparators,
    matchedOn: matchedOn(cohort),
    areControlsGiven: options.controls !== undefined,
    filters: pick(FILTER_OPTIONS, options),
    coding: describeCoding(cohort.vocabulary.coding),
    followUp: cohort.followUpSummary as FollowUpSummary,
    sequelaVersion: packageVersion(),
  };
  const divisions = by === undefined ? [cohort.sexes && "sex", cohort.ages && "age"] : [by];
  const adjusted = [...new Set(termsOf(options.adjust ?? []))].map((typed) => select(cohort, typed, "adjust", options));
  const overlap = adjusted.find(({ items }) => items.some((isIn, item) => isIn && exposure.items[item]));
  if (overlap)
    throw new SequelaError((option) => `${overlap.typed} in ${option("adjust")} holds the exposure. Leave that out.`);
  const plan: Plan = {
    cohort,
    design,
    exposure: exposure.items,
    adjusted,
    controls: controlsOf(
      cohort,
      exposure.items,
      outcomes.map(({ outcome }) => outcome),
      options,
    ),
    strata: divisions.flatMap((division) => (division ? stratify(cohort, division, ageBands) : [])),
  };
  const studied: ReturnType<typeof studyOutcome>[] = [];
  for (const outcome of outcomes) {
    await checkpoint(options, "Matching and comparing", studied.length / outcomes.length);
    studied.push(studyOutcome(plan, outcome));
  }
  const results = studied.map(({ result }) => result);
  return { study: { design, ...results[0], outcomes: results }, rows: () => studied.map(({ table }) => table()) };
}
