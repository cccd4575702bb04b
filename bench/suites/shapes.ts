import { formatTiming, printTable, type Row, scratch, sequela, timeCommand, wanted } from "../harness.ts";
import { SHAPES, shapeFile } from "../inputs.ts";

export const onlyWhenNamed = true;

/** Tiny, usual and tenfold. */
const ROWS = [2_000, 350_000, 3_500_000];

/** Each command's arguments. Those that read a model follow the one that writes it. */
const COMMANDS: Record<string, (input: string[], model: string) => string[]> = {
  inspect: (input) => input,
  mine: (input) => [...input, "-o", scratch("rules.csv")],
  weights: (input) => [...input, "-o", scratch("weights.csv")],
  links: (input) => [...input, "-o", scratch("links.csv")],
  study: (input) => [...input, "--exposure", "E11", "--outcome", "N18"],
  comorbidity: ([path]) => [path, "-o", scratch("scores.csv")],
  evaluate: (input) => input,
  import: ([path]) => [path, "--into", scratch(`${crypto.randomUUID()}.duckdb`)],
  fit: (input, model) => [...input, "-o", model],
  predict: ([path], model) => [model, "--input", path, "-o", scratch("predictions.csv")],
  report: (_, model) => [model, "-o", scratch("report.html")],
};

/** The hospital is timed at every size, and the other shapes at the usual one. */
const INPUTS = SHAPES.flatMap((shape) => (shape === "hospital" ? ROWS : [ROWS[1]]).map((rows) => ({ shape, rows })));

async function timeOnEachInput(command: string): Promise<Row> {
  const row: Row = { Command: command };
  for (const { shape, rows } of INPUTS) {
    if (!wanted(`${shape} ${command} ${rows}`)) continue;
    const input = [await shapeFile(shape, rows), ...(shape === "many-codes" ? ["--group", "code"] : [])];
    const args = COMMANDS[command](input, scratch(`${shape}-${rows}.sequela`));
    const column = shape === "hospital" ? `${rows.toLocaleString("en")} rows` : shape.replace("-", " ");
    try {
      row[column] = formatTiming(await timeCommand(sequela(command, ...args), 1));
    } catch (error) {
      console.error(String(error));
      // Some inputs have too few patients for a command, or lack its codes, and it then rightly says so.
      const isRefusal = /^error: /m.test(String(error));
      row[column] = isRefusal ? "refused" : "FAILED";
      if (!isRefusal) process.exitCode = 1;
    }
  }
  return row;
}

/** `--only` is matched against "SHAPE COMMAND ROWS", such as "dense links 350000". */
export async function run(): Promise<void> {
  const rows: Row[] = [];
  for (const command of Object.keys(COMMANDS)) rows.push(await timeOnEachInput(command));
  printTable("Every command, with default options", rows);
}
