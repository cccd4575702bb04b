import { html } from "hono/html";
import { SMALLEST_GROUP } from "../../support/small-counts.ts";
import { withCommas } from "../../support/wording.ts";

/** Text that is put into markup is escaped, unless it is markup itself. */
export const markup = html as (strings: TemplateStringsArray, ...values: unknown[]) => Markup;
export type Markup = string & { isEscaped: true };

export const WITHHELD = "withheld";

export const formatCount = (count: number): string => (Number.isNaN(count) ? `<${SMALLEST_GROUP}` : withCommas(count));

/** Two colours that differ in grey and to the colour-blind. */
export const COLOURS = { exposed: "#b2182b", comparators: "#2166ac", ink: "#111", faint: "#888" };
export const WIDTH = 680;

interface TextStyle {
  anchor?: "start" | "middle" | "end";
  isBold?: boolean;
  fill?: string;
}

const round = (value: number): number => Math.round(10 * value) / 10;

export function text(
  x: number,
  y: number,
  content: string,
  { anchor = "start", isBold, fill = COLOURS.ink }: TextStyle = {},
): Markup {
  const printable = content.replace(/\p{Cc}/gu, " ");
  return markup`<text x="${round(x)}" y="${round(y)}" text-anchor="${anchor}" fill="${fill}" font-weight="${isBold ? 700 : 400}">${printable}</text>`;
}

export function line(
  points: [x: number, y: number][],
  { stroke = COLOURS.ink, width = 1, dashes = "none" } = {},
): Markup {
  const path = points.map((point) => point.map(round)).join(" ");
  return markup`<polyline points="${path}" fill="none" stroke="${stroke}" stroke-width="${width}" stroke-dasharray="${dashes}"/>`;
}

export function svg(title: string, height: number, parts: unknown[]): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12"><title>${title}</title><rect width="${WIDTH}" height="${height}" fill="#fff"/>${parts}</svg>`;
}

export const shortened = (name: string, length: number): string =>
  name.length > length ? `${name.slice(0, length - 1).trimEnd()}…` : name;
