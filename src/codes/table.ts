const NEWLINE = 10;

/**
 * The value of exactly this key, in lines of a key, a tab and a value that are sorted as text. The table is searched
 * where it lies, since parsing its thousands of lines would take longer than most jobs' look-ups.
 */
export function valueAt(table: string, key: string): string | undefined {
  const opening = `${key}\t`;
  let low = 0;
  let high = table.length;
  while (low < high) {
    let start = (low + high) >>> 1;
    while (start > low && table.charCodeAt(start - 1) !== NEWLINE) start--;
    let order = 0;
    for (let i = 0; i < opening.length && order === 0; i++) order = table.charCodeAt(start + i) - opening.charCodeAt(i);
    if (order === 0) return table.slice(start + opening.length, table.indexOf("\n", start));
    if (order > 0) high = start;
    else low = table.indexOf("\n", start) + 1;
  }
  return undefined;
}

/** The entry of the code, else of the nearest code above it. So a code that is newer than the table follows its parent. */
export function nearestEntry(table: string, code: string): { key: string; value: string } | undefined {
  for (let key = code; key.length >= 3; key = key.slice(0, -1)) {
    const value = valueAt(table, key);
    if (value !== undefined) return { key, value };
  }
  return undefined;
}

export function entriesOf(table: string): [key: string, value: string][] {
  return Array.from(table.matchAll(/^(.*?)\t(.*)$/gm), ([, key, value]) => [key, value]);
}
