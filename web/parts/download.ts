import { type PublicModel, ROUNDING_NOTE } from "../../src/publish/public-model.ts";
import type { Settings } from "../shell/address.ts";

/** A browser may still be reading the file well after the click. */
const KEPT_MILLISECONDS = 60_000;

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MILLISECONDS);
}

/** A file's name says that it is synthetic, and how it was filtered, since a CSV file has no other place for that. */
export function fileName({ provenance }: PublicModel, subject: string, filter: string, ending: string): string {
  const words = `${provenance.synthetic ? "synthetic " : ""}${subject} ${filter}`.match(/[\p{L}\p{N}.]*[\p{L}\p{N}]/gu);
  return `${words?.join("-").slice(0, 100)}.${ending}`;
}

/** What a saved file says of where it came from. */
export function aboutFile({ provenance, isExact }: PublicModel, filter: string): string[] {
  return [
    ...(provenance.synthetic ? ["Synthetic data: no real patients."] : []),
    ...(filter ? [`Filter: ${filter}.`] : []),
    isExact ? "The counts are exact, and can reveal a patient." : ROUNDING_NOTE,
  ];
}

/** Such as "Also had N18; Lift at least 3", from the controls that are set. */
export function describeFilter(controls: Record<string, string>, settings: Settings, diseasesOnly: boolean): string {
  const set = Object.entries(controls).flatMap(([key, label]) => (settings[key] ? `${label} ${settings[key]}` : []));
  return [...set, ...(diseasesOnly ? ["Diseases only"] : [])].join("; ");
}
