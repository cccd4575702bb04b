import { Dictionary } from "../input/scan/dictionary.ts";
import { type CodedColumn, idsFor, type RawRecords } from "../input/scan/raw-records.ts";
import type { Role } from "../input/source/roles.ts";
import { isDiagnosisType, NO_DIAGNOSIS } from "../input/values/diagnosis.ts";
import type { Respellers } from "../input/values/respell.ts";

/** Gives a column another dictionary, so that the values as they were written are gone. */
function respellColumn(column: CodedColumn, respell: (text: string) => string): void {
  const dictionary = new Dictionary();
  const numbers = Int32Array.from(column.dictionary.texts(), (text) => dictionary.idOfText(respell(text)));
  const ids = idsFor(dictionary.size, column.ids.length);
  for (let i = 0; i < ids.length; i++) ids[i] = numbers[column.ids[i]];
  Object.assign(column, { dictionary, ids });
}

/** Where a column says that a row holds a procedure or a drug, its code is replaced by NO_DIAGNOSIS. */
function markOtherTypes({ diagnosis }: RawRecords): void {
  const { code, code_type: type } = diagnosis;
  const isOther = type?.dictionary.texts().map((text) => isDiagnosisType(text) === false);
  delete diagnosis.code_type;
  if (!type || !isOther?.includes(true)) return;
  const mark = code.dictionary.idOfText(NO_DIAGNOSIS);
  const ids = idsFor(code.dictionary.size, code.ids.length);
  for (let i = 0; i < ids.length; i++) ids[i] = isOther[type.ids[i]] ? mark : code.ids[i];
  code.ids = ids;
}

/** Makes the records say what they mean, before anything is read from them. */
export function respellRecords(raw: RawRecords, respellers: Respellers): void {
  for (const [role, column] of Object.entries({ ...raw.visit, ...raw.diagnosis })) {
    const respell = respellers[role as Role];
    if (respell) respellColumn(column, respell);
  }
  markOtherTypes(raw);
}
