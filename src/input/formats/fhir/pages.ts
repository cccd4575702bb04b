import { SequelaError } from "../../../support/errors.ts";
import type { Page } from "./extract.ts";

/** Stops unless every search that the bundles come from is there whole: a page must not pass for a whole history. */
export function checkPagesAreWhole(pages: (Page & { file: string })[]): void {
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
    if (!first.previous && !last.next && matches >= (first.total ?? 0)) continue;
    throw new SequelaError(
      `${last.file} is one page of a FHIR search, and not all its other pages are here, so histories would be cut ` +
        "short. Give every page as the server sent it, following each `next` link, or use a bulk export.",
    );
  }
}
