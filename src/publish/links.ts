import { testDirection } from "../links/direction.ts";
import type { Link, StoredLinks } from "../links/link.ts";
import { isSmallCount, SMALLEST_GROUP } from "../support/small-counts.ts";
import { isSafeShare } from "./masks.ts";
import type { PublicLink, PublicLinks } from "./public-model.ts";

/** The test of direction would give the reverse count away, and so could its verdict: 21 against 10 is "unclear". */
function withoutSmallReverse(link: Link): PublicLink {
  if (!isSmallCount(link.reverseCount)) return link;
  const { direction } = testDirection(link.count, SMALLEST_GROUP - 1);
  return { ...link, reverseCount: null, directionP: null, direction };
}

/** The links between published diseases whose tables have no small cell. */
export function publishLinks(stored: StoredLinks, isPublished: (code: string) => boolean): PublicLinks {
  const isSafe = ({ from, to, count, exposed, unexposedCount }: Link): boolean =>
    isPublished(from) && isPublished(to) && isSafeShare(count, exposed) && !isSmallCount(unexposedCount);
  const { links, adjustments, tested, followUp, cautions, unavailable } = stored;
  return { links: links.filter(isSafe).map(withoutSmallReverse), adjustments, tested, followUp, cautions, unavailable };
}
