import { icdOfPrinted, isCategory, listKey } from "../codes/icd.ts";
import { inRange, parseRanges } from "../codes/ranges.ts";
import { namesOf } from "../codes/titles.ts";
import type { Coding } from "../codes/vocabulary.ts";
import type { Disease, Model } from "../model/model.ts";
import { roundCount, SMALLEST_GROUP } from "../support/small-counts.ts";
import type { PublicDisease } from "./public-model.ts";

/** A few letters at most, and then digits: 44054006 or K86.1, but no word or name. */
const CODE = /^[A-Z]{0,3}[-_]?\d[\dA-Z.-]{0,17}$/i;
const EXCEPTIONS = / \(except ([A-Z]?\d[^()]*)\)$/;

export const NO_FREE_TEXT =
  "The records were not known to have patient ids, so one patient's visits could pass for many patients, and no text from them is shown. " +
  "To show it, fit the model to records with a patient id.";

/** A model of format 1 does not say, but anyone who came twice must have had an id. */
export function tellsPatientsApart({ provenance: { hasPatientIds, cohort } }: Model): boolean {
  return hasPatientIds ?? cohort.visits > cohort.patients;
}

/** Without patient ids, only what is a code or the user's own label, under a name that is not from the records. */
function withoutFreeText(diseases: Disease[], { coding, provenance }: Model): Disease[] {
  const labels = new Set(coding.grouper?.map(([, group]) => group));
  const areHeaders = provenance.options.indicators === true;
  const coded = diseases.filter(
    ({ code }) => coding.system !== "none" || areHeaders || labels.has(code) || CODE.test(code),
  );
  // Since format 2, fitting leaves such names out.
  if (provenance.hasPatientIds === false) return coded;
  const titles = namesOf({ coding, codes: coded.map(({ code }) => code) });
  return coded.map((disease, index) => ({ ...disease, name: titles[index] }));
}

export function publishDiseases(model: Model): PublicDisease[] {
  const common = model.diseases.filter(({ patients }) => patients >= SMALLEST_GROUP);
  const kept = tellsPatientsApart(model) ? common : withoutFreeText(common, model);
  const shown = new Set(kept.map(({ code }) => code.replace(/^icd\d+:/, "")));
  // A category's name lists the full codes that were kept apart from it, and those may be the excluded ones.
  const nameOf = (name: string): string =>
    name.replace(EXCEPTIONS, (whole, codes: string) =>
      codes.split(/, | and /).every((code) => shown.has(code)) ? whole : " (in part)",
    );
  return kept.map((disease) => ({
    ...disease,
    name: model.coding.keptApart ? nameOf(disease.name) : disease.name,
    patients: roundCount(disease.patients),
  }));
}

/** How codes become items, without naming any that was excluded or is too rare. */
export function publishCoding(coding: Coding, codes: string[]): Coding {
  const published = new Set(codes);
  // A grouper's ICD entries are a classification. Its entries in words may have been copied from the records.
  const isIcd = (code: string): boolean => coding.system !== "none" && parseRanges(code).length > 0;
  const grouper = coding.grouper?.filter(([code, group]) => published.has(group) || isIcd(code));
  const fullCodes = codes
    .map((code) => icdOfPrinted(code, coding))
    .flatMap((icd) => (icd && !isCategory(icd) ? listKey(icd) : []));
  const keptApart = coding.keptApart?.filter((term) =>
    parseRanges(term).some((range) => fullCodes.some((key) => inRange(key, range))),
  );
  return { ...coding, ...(grouper && { grouper }), ...(keptApart && { keptApart }) };
}
