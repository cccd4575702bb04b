import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Metafile } from "esbuild";

/** Files named `*.worker.ts` run in threads or processes of their own, so each is bundled whole. */
const workers = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".worker.ts"))
  .map((path) => ({ in: join("src", path), out: basename(path, ".ts") }));

/** Loaded from its many files, Zod would add a tenth to a small job. Only what is used of it is bundled. */
const zodMini = fileURLToPath(import.meta.resolve("zod/mini"));

const forNode: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node26",
  packages: "external",
  alias: { "zod/mini": zodMini },
  outdir: "dist",
};

/** The licences of the packages in a bundle, which must travel with it. */
function licencesOf({ inputs }: Metafile): string {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  const texts = [...folders].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(join(folder, name), "utf8")}`),
  );
  return texts.join("\n\n");
}

async function buildExplorer(): Promise<void> {
  const { metafile } = await build({
    entryPoints: { explorer: "web/main.tsx", app: "web/app/main.tsx" },
    outdir: "dist",
    bundle: true,
    minify: true,
    metafile: true,
    target: "es2022",
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
  });
  writeFileSync("dist/explorer-licences.txt", licencesOf(metafile));
  copyFileSync("node_modules/zod/LICENSE", "dist/zod-licence.txt");
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({ ...forNode, entryPoints: ["src/index.ts"], format: "esm", splitting: true, chunkNames: "lib/[name]-[hash]" }),
  build({ ...forNode, entryPoints: workers, format: "esm" }),
  // One CommonJS file starts fastest, and loads a package only when the code that needs it first runs.
  build({
    ...forNode,
    entryPoints: { cli: "src/cli/start.ts", main: "src/cli/main.ts" },
    format: "cjs",
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    outExtension: { ".js": ".cjs" },
    define: { "import.meta.url": "__filename" },
  }),
  buildExplorer(),
]);
