import type { Column, Table } from "./table.ts";

const ROWS_A_CHUNK = 1024;

/** Labels are encoded once, not once a cell. */
function cellEncoder(column: Column): (row: number) => string {
  if (column.kind === "number")
    return (row) => (Number.isFinite(column.values[row]) ? `${column.values[row]}` : "null");
  if (column.kind === "text") return (row) => JSON.stringify(column.values[row]);
  const labels = column.labels.map((label) => JSON.stringify(label));
  if (column.kind === "label") return (row) => labels[column.indexes[row]];
  const { items, starts, ends } = column;
  return (row) => {
    let list = "[";
    for (let i = starts[row]; i < ends[row]; i++) list += i > starts[row] ? `,${labels[items[i]]}` : labels[items[i]];
    return `${list}]`;
  };
}

/** Tables with the same columns as one JSON array, an object a line. Numbers that are not finite are null. */
export async function* jsonChunks(tables: AsyncIterable<Table> | Iterable<Table>): AsyncGenerator<string> {
  let separator = "\n";
  yield "[";
  for await (const { columns, rowCount } of tables) {
    const keys = columns.map(({ name }, i) => `${i === 0 ? "{" : ","}${JSON.stringify(name)}:`);
    const encoders = columns.map(cellEncoder);
    for (let row = 0; row < rowCount;) {
      let chunk = "";
      for (const end = Math.min(rowCount, row + ROWS_A_CHUNK); row < end; row++) {
        chunk += separator;
        for (let i = 0; i < columns.length; i++) chunk += keys[i] + encoders[i](row);
        chunk += "}";
        separator = ",\n";
      }
      yield chunk;
    }
  }
  yield "\n]\n";
}
