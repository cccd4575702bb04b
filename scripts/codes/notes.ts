import { listKey } from "../../src/codes/icd.ts";
import { inRange, rangeOf } from "../../src/codes/ranges.ts";
import type { CodeTree } from "./code-tree.ts";
import { sourceRows, sourceText, undotted } from "./sources.ts";

/** An instruction of the tabular list, which holds for every code under `source`. */
export interface Note {
  source: string;
  kind: "first" | "additional";
  opening: string;
  /** The highest codes that it names. */
  targets: string[];
}

interface NoteText extends Pick<Note, "source" | "kind"> {
  lines: string[];
}

const CODE = { 9: String.raw`(?:E\d{3}|V\d\d|\d{3})(?:\.\d\d?)?`, 10: String.raw`[A-Z]\d[\dA](?:\.[\dA-Z]{1,4})?` };

/** These ask for a habit or another disease that the patient happens to have, which is a finding and no convention. */
const INCIDENTAL_NOTE = /presence of|any associated|any hypertension|identify hypertension/i;
const INCIDENTAL_TARGET = /tobacco|alcohol/i;

function icd9Texts(): NoteText[] {
  const notes: NoteText[] = [];
  const heading = new RegExp(`^(${CODE[9]}) [A-Z"]`);
  let source: string | undefined;
  let open: NoteText | undefined;
  for (const line of sourceText("conventions/icd9cm-tabular-fy2012.txt.gz").split(/\n+/)) {
    const code = heading.exec(line)?.[1];
    const isSection = /^[^a-z]+\([\dVE]+(?:-[\dVE]+)?\)$/.test(line);
    if (code || isSection) source = code && undotted(code);
    if (code || isSection || /^(?:Excludes|Includes|Note|The following|Requires)/.test(line)) open = undefined;
    else if (source && /^(?:Code|Use additional)\b/.test(line)) {
      const note: NoteText = { source, kind: /^Use|^Code also/.test(line) ? "additional" : "first", lines: [line] };
      notes.push(note);
      open = line.trimEnd().endsWith(":") ? note : undefined;
    } else open?.lines.push(line);
  }
  return notes;
}

const ICD10_KINDS: Record<string, Note["kind"] | undefined> = {
  codeFirst: "first",
  codeAlso: "additional",
  useAdditionalCode: "additional",
};

/** The notes of chapters and sections are left out: they are too wide to tie two diseases together. */
function icd10Texts(): NoteText[] {
  const rows = sourceRows("conventions/icd10cm-2021-notes.csv.gz").filter(({ level }) => level === "diag");
  return [...Map.groupBy(rows, ({ code, kind }) => `${code} ${kind}`).values()].flatMap((lines) => {
    const kind = ICD10_KINDS[lines[0].kind];
    return kind ? [{ source: undotted(lines[0].code), kind, lines: lines.map(({ note }) => note) }] : [];
  });
}

export function notesOf(tree: CodeTree): Note[] {
  const { version } = tree;
  const named = new RegExp(String.raw`\b(${CODE[version]})(?:(?:\.?-)? ?- ?(${CODE[version]}))?`, "g");
  const keys = new Map(tree.nodes.map((code) => [code, listKey({ version, code })]));

  /** The list writes a whole category as 585.1-585.9, so a node is named when all its children are. */
  function highestIn(first: string, last: string): string[] {
    const range = rangeOf({ version, code: undotted(first) }, { version, code: undotted(last) });
    const isNamed = (node: string): boolean =>
      inRange(keys.get(node) as string, range) ||
      ([range.first, range.last].some(({ code }) => code.startsWith(node)) &&
        tree.childrenOf(node).length > 0 &&
        tree.childrenOf(node).every(isNamed));
    const under = (node: string): string[] =>
      tree.childrenOf(node).flatMap((child) => {
        if (isNamed(child)) return [child];
        return [range.first, range.last].some(({ code }) => code.startsWith(child)) ? under(child) : [];
      });
    return under("");
  }

  const found = new Map<string, string[]>();
  return (version === 9 ? icd9Texts() : icd10Texts())
    .filter(({ source, lines }) => keys.has(source) && !INCIDENTAL_NOTE.test(lines[0]))
    .map(({ source, kind, lines }) => {
      const text = lines.filter((line) => !INCIDENTAL_TARGET.test(line)).join("\n");
      const targets = text
        .matchAll(named)
        .flatMap(([range, first, last = first]) => found.getOrInsertComputed(range, () => highestIn(first, last)));
      return { source, kind, opening: lines[0], targets: [...new Set(targets)] };
    });
}
