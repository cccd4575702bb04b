import { realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { SequelaError } from "../support/errors.ts";

/** Sequela's own kinds of file, which are never taken for records. */
const NOT_RECORDS = /\.(?:html?|sequela)$/i;

function identityOf(path: unknown): string | undefined {
  try {
    const file = statSync(path as string, { bigint: true });
    return file.isFile() || file.isDirectory() ? `${file.dev}:${file.ino}` : undefined;
  } catch {
    return undefined; // Most arguments are not paths.
  }
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

/** Refuses an output that is one of the files the command reads, or may be, as a table in a folder that it reads. */
export function refuseToOverwrite(output: string, command: Command, key = "output"): void {
  const target = identityOf(output);
  if (!target) return;
  const { [key]: _, ...otherOptions } = command.opts();
  const inputs = new Set([...command.args, ...Object.values(otherOptions).flat()].map(identityOf));
  if (inputs.has(target)) {
    throw new SequelaError(
      `${output} is an input of this command, and writing to it would destroy it. Choose another name.`,
    );
  }
  inputs.delete(undefined);
  if (!NOT_RECORDS.test(output) && foldersAbove(realpathSync(output)).some((each) => inputs.has(identityOf(each)))) {
    throw new SequelaError(
      `${output} is in a folder that this command reads, so it may hold records. Write elsewhere, or delete it first.`,
    );
  }
}
