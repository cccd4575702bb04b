import { readFileSync } from "node:fs";
import { type CodeRange, rangeOf } from "../codes/ranges.ts";
import type { StoredLinks } from "../links/link.ts";
import { SequelaError } from "../support/errors.ts";
import { packageFile } from "../support/package-files.ts";
import type { ComplicationLists } from "./options.ts";

/** One row of a knowledge base. Several rows may be of one disease. */
export interface KnownDisease {
  /** A name or a code. */
  disease: string;
  /** The ICD codes that the name stands for. */
  ranges: CodeRange[];
  /** Its codes in a system that is not stated. */
  codes: string[];
  /** Each is another row's `disease`, a code or a name. */
  complications: string[];
}

export interface Knowledge {
  origin: "built-in" | "user" | "links";
  /** How messages name it. */
  source: string;
  diseases: KnownDisease[];
}

function listed(cell: string): string[] {
  return cell === "" ? [] : cell.split("; ");
}

/**
 * Every default run reads this, so it is split as it stands, with none of the allowances made for users' files.
 * A test holds it to what `readKnowledgeFile` makes of it.
 */
export function builtInKnowledge(): Knowledge {
  const [, ...lines] = readFileSync(packageFile("data/complications.csv"), "utf8").trimEnd().split(/\r?\n/);
  const diseases = lines.map((line): KnownDisease => {
    const cells = line.split(",");
    const ranges: CodeRange[] = [];
    for (const code of listed(cells[1])) ranges.push(rangeOf({ version: 10, code }));
    for (const code of listed(cells[2])) ranges.push(rangeOf({ version: 9, code }));
    return { disease: cells[0], ranges, codes: [], complications: listed(cells[3]) };
  });
  return { origin: "built-in", source: "the knowledge base", diseases };
}

export function knowledgeOfLists(lists: ComplicationLists): Knowledge {
  const diseases = Object.entries(lists).map(([disease, complications]) => {
    if (!Array.isArray(complications) || !complications.every((each) => typeof each === "string")) {
      throw new SequelaError(`The complications of ${disease} must be an array of codes or names, as text.`);
    }
    return { disease, ranges: [], codes: [], complications };
  });
  return { origin: "user", source: "the knowledge given", diseases };
}

/** Each disease's list is what it has an established link to. */
export function knowledgeOfLinks({ links, unavailable }: StoredLinks): Knowledge {
  if (unavailable) throw new SequelaError((option) => `${option({ knowledge: "links" })} needs links. ${unavailable}`);
  const diseases = links.map(({ from, to }) => ({ disease: from, ranges: [], codes: [], complications: [to] }));
  return { origin: "links", source: "the data's established links", diseases };
}
