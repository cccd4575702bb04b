/** Named in the drawing itself, which is also saved without the page's styles. */
export const LABEL_FONT = { size: 11.5, family: 'Inter, system-ui, "Segoe UI", sans-serif' };

const letterWidths = new Map<string, number>();
let ruler: CanvasRenderingContext2D | undefined;

function widthOf(letter: string): number {
  ruler ??= Object.assign(document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D, {
    font: `${LABEL_FONT.size}px ${LABEL_FONT.family}`,
  });
  const width = letterWidths.get(letter) ?? ruler.measureText(letter).width;
  letterWidths.set(letter, width);
  return width;
}

export const textWidth = (text: string): number => [...text].reduce((sum, letter) => sum + widthOf(letter), 0);

/** Breaks text between words or, where one fills a line, within it. */
export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  let rest = [...text.trim()];
  while (rest.length > 0) {
    let end = 1;
    for (let used = widthOf(rest[0]); end < rest.length && used + widthOf(rest[end]) <= width; end++)
      used += widthOf(rest[end]);
    if (end < rest.length && rest.lastIndexOf(" ", end) > 0) end = rest.lastIndexOf(" ", end);
    lines.push(rest.slice(0, end).join(""));
    rest = rest.slice(rest[end] === " " ? end + 1 : end);
  }
  return lines;
}
