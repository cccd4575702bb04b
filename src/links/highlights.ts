import { KINDS, KindFinder } from "../codes/kinds.ts";
import { leadingFindings } from "../codes/variety.ts";
import type { Coding } from "../codes/vocabulary.ts";
import type { Link } from "./link.ts";

type Pair = Pick<Link, "from" | "to">;

function numbered(links: readonly Pair[], coding: Coding) {
  const codes = [...new Set(links.flatMap(({ from, to }) => [from, to]))];
  const items = new Map(codes.map((code, item) => [code, item]));
  const itemsOf = ({ from, to }: Pair): [number, number] => [items.get(from) as number, items.get(to) as number];
  return { vocabulary: { codes, coding }, itemsOf, kinds: new KindFinder({ codes, coding }) };
}

export function withKinds<Given extends Pair>(links: readonly Given[], coding: Coding): (Given & Pick<Link, "kind">)[] {
  const { itemsOf, kinds } = numbered(links, coding);
  return links.map((link) => ({ ...link, kind: KINDS[kinds.between(...itemsOf(link))] }));
}

/** The `count` of the ranked links that are most worth seeing. Established ones come first. */
export function leadingLinks<Given extends Pair & Pick<Link, "count" | "established">>(
  ranked: readonly Given[],
  count: number,
  coding: Coding,
): Given[] {
  const { vocabulary, itemsOf, kinds } = numbered(ranked, coding);
  const leads = (link: Given): number => Number(kinds.leadsTo(...itemsOf(link)));
  const among = (links: Given[], most: number): Given[] =>
    leadingFindings<Given>(links, most, vocabulary, {
      itemsOf,
      isClinical: (link) => kinds.areClinical(itemsOf(link)),
      isBetterWay: (link, other) => (leads(link) - leads(other) || link.count - other.count) > 0,
    });
  const established = among(
    ranked.filter((link) => link.established),
    count,
  );
  return [
    ...established,
    ...among(
      ranked.filter((link) => !link.established),
      count - established.length,
    ),
  ];
}
