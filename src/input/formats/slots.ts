import { DIAGNOSIS_ROLES, type Layout, VISIT_ROLES } from "../source/roles.ts";

// Fields are named by role. A wide table has a slot for each diagnosis: `code`, then `code_2`, `code_3` and so on.

export function fieldOfSlot(role: string, slot: number): string {
  return slot === 0 ? role : `${role}_${slot + 1}`;
}

export function roleOfField(field: string): string {
  return field.replace(/_\d+$/, "");
}

/** The column of each field. */
export function fieldsOfLayout({ visit, diagnoses }: Layout): Record<string, string> {
  const slots = diagnoses.flatMap((diagnosis, slot) =>
    Object.entries(diagnosis).map(([role, column]) => [fieldOfSlot(role, slot), column]),
  );
  return { ...visit, ...Object.fromEntries(slots) };
}

/** The reverse of `fieldsOfLayout`. Fields that are no role are left out. */
export function layoutOfFields(columns: Record<string, string | undefined>): Layout {
  const named = (roles: readonly string[], slot: number): Record<string, string> =>
    Object.fromEntries(roles.map((role) => [role, columns[fieldOfSlot(role, slot)]]).filter(([, column]) => column));
  const diagnoses: Layout["diagnoses"] = [];
  for (let code = columns.code; code; code = columns[fieldOfSlot("code", diagnoses.length)]) {
    diagnoses.push({ ...named(DIAGNOSIS_ROLES, diagnoses.length), code });
  }
  return { visit: named([...VISIT_ROLES, "stratum"], 0), diagnoses };
}
