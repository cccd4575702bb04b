import type { CodeTree, Entries } from "./code-tree.ts";
import { sourceRows, sourceText, undotted } from "./sources.ts";

/** The chronic condition indicators count these events, since their effects last. Yet they do strike during a stay. */
const SUDDEN =
  /\bacute\b|infarction|embolism|arrest|\bshock|ventricular fibrillation|(?:cerebral|subarachnoid|subdural) hemorrhage/i;
const LONG_AGO =
  /leukemia|\bold\b|sequela|late effect|history|^chronic|without (?:mention of )?(?:acute|cerebral infarction)|\bprion/i;

function chronicCodes({ version }: CodeTree): Map<string, boolean> {
  if (version === 10)
    return new Map(sourceRows("chronic/ccir-v2026.1.csv.gz").map((row) => [row.code, row.chronic === "1"]));
  const rows = sourceText("chronic/cci2015.csv.gz").matchAll(/^'(\w+) *',.*,'([01])','.*'$/gm);
  return new Map(rows.map(([, code, chronic]) => [code, chronic === "1"]));
}

function exemptCodes({ version }: CodeTree): Set<string> {
  if (version === 9) return new Set(sourceText("chronic/poa-exempt-icd9cm-fy2015.txt").match(/^[\dVE]\d+/gm));
  return new Set(sourceRows("chronic/POAexemptCodesFY26.txt.gz").map((row) => undotted(row.POAexemptCode)));
}

/** B where a patient must have brought the diagnosis along: it is chronic, or exempt from present-on-admission reporting. */
export function courseEntries(tree: CodeTree): Entries {
  const [chronic, exempt] = [chronicCodes(tree), exemptCodes(tree)];
  function isBrought(code: string): boolean | undefined {
    if (exempt.has(code)) return true;
    if (!chronic.get(code)) return chronic.get(code);
    const title = tree.titleOf(code);
    return !SUDDEN.test(title) || LONG_AGO.test(title);
  }
  return tree.entriesFor((node) => {
    const shares = tree.sharesUnder(node, isBrought);
    if (shares.size === 0) return undefined;
    return (shares.get(true) ?? 0) > 0.5 ? "B" : "";
  });
}
