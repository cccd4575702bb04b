import { SequelaError } from "../../../support/errors.ts";
import type { Task } from "../../../support/task.ts";
import type { Page } from "./extract.ts";

/** Stops unless every search that the bundles come from is there whole: a page must not pass for a whole history. */
export function checkPagesAreWhole(pages: (Page & { file: string })[], task: Task): void {
  const failed = pages.find(({ gaps }) => gaps.some((gap) => gap !== "suppressed"));
  if (failed) {
    throw new SequelaError(
      `${failed.file} says that the FHIR server left its answer incomplete, so histories would be cut short. ` +
        "Run the search again, in smaller parts if need be, or use a bulk export.",
    );
  }
  // No other search would give more, and some servers say this of every one.
  const hiding = pages.find(({ gaps }) => gaps.length > 0);
  if (hiding)
    task.onNotice?.(`${hiding.file} says that the server withheld some records, so histories are incomplete.`);
  const bySelf = new Map(pages.map((page) => [page.self, page]));
  const followers = new Set(pages.flatMap(({ next }) => next ?? []));
  for (const first of pages.filter(({ self }) => !self || !followers.has(self))) {
    const chain = new Set([first]);
    let last = first;
    for (const page of chain) {
      last = page;
      const next = page.next && bySelf.get(page.next);
      if (next) chain.add(next);
    }
    const matches = [...chain].reduce((sum, page) => sum + page.matches, 0);
    const isShort = matches < (first.total ?? 0) && [...chain].every(({ gaps }) => gaps.length === 0);
    if (!first.previous && !last.next && !isShort) continue;
    throw new SequelaError(
      `${last.file} is one page of a FHIR search, and not all its other pages are here, so histories would be cut ` +
        "short. Give every page as the server sent it, following each `next` link, or use a bulk export.",
    );
  }
}
