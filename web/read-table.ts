/** A page has no files to read: its tables come with its model. */
export function readTable(path: string): string {
  throw new Error(`This report does not hold the table ${path}.`);
}
