/** An undotted code, and one of its names. */
export type Term = [code: string, text: string];

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** The inclusion terms of NCHS's ICD-10-CM tabular list. Its other notes name what a code is not. */
export function icd10InclusionTerms(xml: string): Term[] {
  return xml
    .split("<diag")
    .slice(1)
    .flatMap((part) => {
      const [own] = part.split("</diag>", 1);
      const code = /<name>(.*?)<\/name>/.exec(own)?.[1].replace(".", "") ?? "";
      const lists = own.match(/<(inclusionTerm|includes)>.*?<\/\1>/gs) ?? [];
      return Array.from(lists.join("").matchAll(/<note>(.*?)<\/note>/gs), ([, note]): Term => {
        return [code, note.replace(/&(\w+);/g, (_, name) => ENTITIES[name])];
      });
    });
}

const CODE_LINE = /^((?:\d{3}|V\d\d|E\d{3})(?:\.\d\d?)?) (\p{Lu}.*)/u;
/** A note of another kind, or a heading, after which nothing more is a term of the code above. */
const OTHER_NOTE = /^(?:Excludes|Use |Code\b|Note\b|The following|Requires|This category|\d|[^a-z]{12,}$)/;

/** The same of the ICD-9-CM list, in which "Diabetic:" above "acidosis" and "ketosis" makes two terms. */
export function icd9InclusionTerms(text: string): Term[] {
  const terms: Term[] = [];
  let code: string | undefined;
  let stem: string | undefined;
  for (const raw of text.split(/\s*\n\s*/)) {
    const heading = CODE_LINE.exec(raw);
    const line = raw.replace(/^Includes: (.)/, (_, letter) => letter.toUpperCase());
    if (heading) {
      [code, stem] = [heading[1].replace(".", ""), undefined];
      // A subcode's heading is often a fragment, such as "Acute", and CMS's title says it in full.
      if (!heading[1].includes(".")) terms.push([code, heading[2]]);
    } else if (OTHER_NOTE.test(line)) code = undefined;
    else if (code && /^(?:\p{Ll}|NOS)/u.test(line)) {
      if (stem && !line.endsWith(":")) terms.push([code, `${stem} ${line}`]);
    } else if (code) {
      stem = line.endsWith(":") ? line.slice(0, -1) : undefined;
      if (!stem) terms.push([code, line]);
    }
  }
  return terms;
}
