import type * as Bindings from "@duckdb/node-bindings";
import { bindings, type Session, sqlName } from "../../duckdb/session.ts";
import type { Layout } from "../source/roles.ts";
import type { SqlTable } from "../source/source.ts";
import { BATCH_ROWS, type BatchSink, type Collector } from "./collector.ts";
import { piecesSql, readTextColumn } from "./duckdb-text.ts";
import { foreseeReading } from "./memory-needs.ts";

type Taker = (chunk: Bindings.DataChunk, connection: Bindings.Connection) => number;

let scans = 0;

/** Registers a SQL function that takes in a batch and answers with its number in the first row, and -1 in the rest. */
function registerBatchFunction(connection: Bindings.Connection, take: (chunk: Bindings.DataChunk) => number): string {
  const duckdb = bindings();
  const name = `take_batch_${scans++}`;
  const answer = new Int32Array(BATCH_ROWS).fill(-1);
  const definition = duckdb.create_scalar_function();
  duckdb.scalar_function_set_name(definition, name);
  duckdb.scalar_function_set_varargs(definition, duckdb.create_logical_type(duckdb.Type.ANY));
  duckdb.scalar_function_set_return_type(definition, duckdb.create_logical_type(duckdb.Type.INTEGER));
  duckdb.scalar_function_set_volatile(definition);
  duckdb.scalar_function_set_special_handling(definition);
  duckdb.scalar_function_set_function(definition, (_, chunk, output) => {
    answer[0] = take(chunk);
    duckdb.copy_data_to_vector(output, 0, answer.buffer, 0, 4 * duckdb.data_chunk_get_size(chunk));
  });
  duckdb.register_scalar_function(connection, definition);
  duckdb.destroy_scalar_function_sync(definition);
  return name;
}

function takeChunk(duckdb: typeof Bindings, chunk: Bindings.DataChunk, { fields, addBatch }: BatchSink): number {
  const rows = duckdb.data_chunk_get_size(chunk);
  for (const [index, field] of fields.entries()) {
    readTextColumn(duckdb, chunk, 2 * index, field);
  }
  return addBatch(rows);
}

function integersOf(duckdb: typeof Bindings, result: Bindings.Result): number[] {
  return Array.from({ length: duckdb.result_chunk_count(result) }, (_, index) => {
    const chunk = duckdb.result_get_chunk(result, index);
    const rows = duckdb.data_chunk_get_size(chunk);
    const data = duckdb.vector_get_data(duckdb.data_chunk_get_vector(chunk, 0), 4 * rows);
    return Array.from(new Int32Array(data.buffer, data.byteOffset, rows));
  }).flat();
}

/**
 * Reads a table in one pass. DuckDB's threads hand over their rows through a function call, as soon as they are
 * parsed: that is twice as fast as fetching a result, and nothing is copied or held back. The query's result, which
 * DuckDB keeps in the table's order, then says how the batches follow one another.
 */
export async function scanSql(session: Session, table: SqlTable, layout: Layout, collector: Collector): Promise<void> {
  const duckdb = bindings();
  const sink = collector.open(layout);
  table.onScan?.();
  const batchesBefore = collector.batchCount;
  const foresee = foreseeReading(collector.extent, session.options.memoryLimit);
  // DuckDB weighs the parts of a compound query by guesswork.
  const knowsProgress = !/\b(?:JOIN|UNION)\b/.test(table.sql);
  // An error thrown through DuckDB would come back as its text alone.
  let failure: unknown;
  let take: Taker | undefined = (chunk, connection) => {
    try {
      const batch = takeChunk(duckdb, chunk, sink);
      foresee(collector.extent, knowsProgress ? duckdb.query_progress(connection).percentage / 100 : 0);
      return batch;
    } catch (error) {
      failure = error;
      throw error;
    }
  };
  try {
    const order = await session.use(async (connection) => {
      const name = registerBatchFunction(connection, (chunk) => take?.(chunk, connection) ?? -1);
      const columns = sink.fields
        .map(({ column }) => `${sqlName(column)}::VARCHAR`)
        .flatMap((text) => [text, piecesSql(text)]);
      const query = `SELECT batch FROM (SELECT ${name}(${columns}) AS batch FROM ${table.sql}) WHERE batch >= 0`;
      return integersOf(duckdb, await duckdb.query(connection, query));
    });
    if (order.length !== collector.batchCount - batchesBefore) throw new Error("DuckDB handed over a batch twice.");
    collector.orderLatest(order);
  } catch (error) {
    throw failure ?? error;
  } finally {
    // DuckDB holds on to the function, which must not keep the records alive.
    take = undefined;
  }
}
