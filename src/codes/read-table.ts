import { readFileSync } from "node:fs";
import { packageFile } from "../support/package-files.ts";

/** A file of `data/`. Imported as `#read-table`, which is another module in a browser. */
export function readTable(path: string): string {
  const bytes = readFileSync(packageFile(`data/${path}`));
  if (!path.endsWith(".br")) return bytes.toString();
  return process
    .getBuiltinModule("node:zlib")
    .brotliDecompressSync(bytes, { chunkSize: 2 ** 20 })
    .toString();
}
