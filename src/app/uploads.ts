import { createWriteStream } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { SequelaError } from "../support/errors.ts";
import { withCommas } from "../support/wording.ts";
import type { Workspace } from "./workspace.ts";

const MOST_FILES = 20_000;
const DEEPEST = 16;

/** The files of one drop. They become the records only once all have arrived, so a failed drop loses nothing. */
export class Uploads {
  readonly #workspace: Workspace;
  #drop?: { id: number; files: number };

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Also discards a drop that was never finished. */
  async begin(): Promise<number> {
    await this.discard();
    this.#drop = { id: await this.#workspace.newFolder(), files: 0 };
    return this.#drop.id;
  }

  async discard(): Promise<void> {
    const drop = this.#drop;
    this.#drop = undefined;
    if (drop) await rm(this.#workspace.folderOf(drop.id), { recursive: true, force: true });
  }

  #current(id: number): { id: number; files: number } {
    if (this.#drop?.id !== id) throw new SequelaError("These files were replaced by others. Drop them again.");
    return this.#drop;
  }

  async receive(id: number, path: string, bytes: Readable): Promise<void> {
    const names = path.split("/");
    if (names.length > DEEPEST || names.some((name) => /^(?:\.{0,2}|-)$|[\\\p{Cc}]/u.test(name)))
      throw new SequelaError(
        "A file has a name that cannot be used, or lies too deep in its folder. Rename or move it.",
      );
    if (++this.#current(id).files > MOST_FILES)
      throw new SequelaError(
        `These are over ${withCommas(MOST_FILES)} files. Give their folder to sequela open instead.`,
      );
    const target = join(this.#workspace.folderOf(id), ...names);
    try {
      await mkdir(dirname(target), { recursive: true });
      await pipeline(bytes, createWriteStream(target, { flags: "wx" }));
    } catch (error) {
      if (this.#drop?.id === id) await this.discard();
      const { code } = error as NodeJS.ErrnoException;
      throw new SequelaError(
        code === "EEXIST"
          ? `Two files are called ${path}. Rename one.`
          : `${path} could not be copied (${code}). Is the disk full?`,
      );
    }
  }

  async finish(id: number): Promise<void> {
    const folder = this.#workspace.folderOf(this.#current(id).id);
    const names = (await readdir(folder)).sort();
    if (names.length === 0) throw new SequelaError("There is no file in what was dropped.");
    await this.#workspace.take(folder, names);
    this.#drop = undefined;
  }
}
