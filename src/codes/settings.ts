/** Where a visit took place, from the least serious to the most. */
export const SETTINGS = ["outpatient", "emergency", "inpatient"] as const;
export type Setting = (typeof SETTINGS)[number];

/** From 1 up, in the order of `SETTINGS`, and 0 where it is not known. */
export function settingNumber(setting: Setting | undefined): number {
  return setting ? SETTINGS.indexOf(setting) + 1 : 0;
}
