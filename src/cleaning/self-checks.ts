import { icdOfPrinted } from "../codes/icd.ts";
import { ageLimits, listingOf, sexLimit } from "../codes/official.ts";
import { type Cohort, patientCount, UNKNOWN_SEX } from "../cohort/cohort.ts";
import { REASONS } from "../input/source/exclusions.ts";
import type { ReadOptions } from "../input/source/options.ts";
import { columnsOfRole, type Layout, type Role } from "../input/source/roles.ts";
import { median } from "../statistics/median.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import type { NameOption } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { counted, firstFew } from "../support/wording.ts";

// A column that was misread shows in a cohort that contradicts itself. A few contradictions are only slips in the records.

const PATIENTS_CHECKED = 5000;
/** Every diagnosis tells of the codes, and only a few tell of sexes or ages. */
const PATIENTS_FOR_CODES = 200;
const LEAST_CONTRADICTIONS = 10;
const STRAY_YEARS = 40;

interface Tally {
  fitting: number;
  contrary: number;
}

const isContradicted = ({ fitting, contrary }: Tally): boolean =>
  contrary >= LEAST_CONTRADICTIONS && contrary > 2 * fitting;

/** Holds the first patients' diagnoses against the official lists, and their sexes and ages against its edits. */
function tallyEdits(cohort: Cohort): Record<"sex" | "age" | "listing", Tally> {
  const { vocabulary, patientStarts, visitStarts, items, sexes, ages } = cohort;
  const [sex, age, listing] = [0, 0, 0].map(() => ({ fitting: 0, contrary: 0 }));
  const edits = new Map<number, { sex: number; ages: readonly number[]; isListed: boolean } | undefined>();
  function editsOf(item: number): ReturnType<typeof edits.get> {
    const icd = icdOfPrinted(vocabulary.codes[item], vocabulary.coding);
    return (
      icd && {
        sex: sexes ? sexLimit(icd) : UNKNOWN_SEX,
        ages: ages ? ageLimits(icd) : [],
        isListed: listingOf(icd) !== "unlisted",
      }
    );
  }
  const checked = Math.min(sexes || ages ? PATIENTS_CHECKED : PATIENTS_FOR_CODES, patientCount(cohort));
  for (let patient = 0; patient < checked; patient++) {
    const visit = patientStarts[patient];
    for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) {
      const own = edits.getOrInsertComputed(items[i], editsOf);
      if (!own) continue;
      listing[own.isListed ? "fitting" : "contrary"]++;
      if (own.sex !== UNKNOWN_SEX && sexes?.[patient]) sex[own.sex === sexes[patient] ? "fitting" : "contrary"]++;
      if (own.ages[1] === 0 && ages && ages[visit] >= 0) age[ages[visit] < 2 ? "fitting" : "contrary"]++;
    }
  }
  return { sex, age, listing };
}

function noteStrayDates({ days }: Cohort, { onNotice }: Task): void {
  if (!days || days.length === 0) return;
  const first = days.slice(0, PATIENTS_CHECKED);
  const usual = median(first, 0, first.length);
  const far = indexesWhere(days.length, (visit) => Math.abs(days[visit] - usual) > STRAY_YEARS * DAYS_A_YEAR);
  // Old records are spread over many days, and a placeholder is on one.
  const byDay = Map.groupBy(far.length > days.length / 20 ? [] : far, (visit) => days[visit]);
  const strays = [...byDay].reduce(
    (sum, [day, visits]) => sum + (day > usual || visits.length > 2 ? visits.length : 0),
    0,
  );
  if (strays === 0) return;
  onNotice?.(
    (option) =>
      `${counted(strays, "visit")} lie over ${STRAY_YEARS} years from the usual date. If such a date stands for "unknown", say so with ${option({ values: { date: { DATE: "" } } })}`,
  );
}

/** Stops with a question where the cohort shows that a column was misread. What the user has settled is not questioned. */
export function checkAgainstItself(cohort: Cohort, layout: Layout, options: ReadOptions & Task): void {
  const { map = {}, values = {}, codeSystem = "auto", coding } = options;
  const { rows, excluded } = cohort.summary;
  function ask(role: Role, problem: string, cure: (option: NameOption) => string): never {
    const ignore = (option: NameOption): string => `ignore the column with ${option({ map: { [role]: "" } })}`;
    throw new SequelaError(
      (option) =>
        `By the column ${firstFew(columnsOfRole(layout, role))}, ${problem}. ${cure(option)}, or ${ignore(option)}`,
    );
  }
  const checkExcluded = (role: Role, reason: string, problem: string): void => {
    if (role in map || !(excluded[reason] >= Math.max(2 * LEAST_CONTRADICTIONS, rows / 3))) return;
    ask(
      role,
      problem,
      (option) => `Name the right one, or confirm this one, with ${option({ map: { [role]: "COLUMN" } })}`,
    );
  };
  checkExcluded("patient_id", REASONS.sharedId, "many ids hold several people");
  checkExcluded("death_date", REASONS.afterDeath, "many visits come after death");
  checkExcluded("birth_date", REASONS.beforeBirth, "many visits come before birth");
  noteStrayDates(cohort, options);
  if (cohort.vocabulary.coding.system === "none") return;

  const { sex, age, listing } = tallyEdits(cohort);
  if (!values.sex && isContradicted(sex)) {
    ask(
      "sex",
      "most diseases of one sex are in patients of the other",
      (option) => `Say which value is which, as in ${option({ values: { sex: { 1: "female", 2: "male" } } })}`,
    );
  }
  if (!values.age_unit && !("age" in map) && isContradicted(age) && layout.visit.age) {
    ask(
      "age",
      "most diagnoses of the newborn are in older patients",
      (option) =>
        `Name the column of its units with ${option({ map: { age_unit: "COLUMN" } })}, confirm it with ${option({ map: { age: layout.visit.age } })}`,
    );
  }
  if (codeSystem === "auto" && !coding && isContradicted(listing)) {
    throw new SequelaError(
      (option) =>
        `Most values of ${firstFew(columnsOfRole(layout, "code"))} are spelled like ICD codes, but are in no official list. ` +
        `Add ${option({ codeSystem: "none" })} to read them as they are, or ${option({ codeSystem: "icd10" })} if they are ICD.`,
    );
  }
}
