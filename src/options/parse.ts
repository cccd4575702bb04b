import { SequelaError } from "../support/errors.ts";
import { asProperties, type NameOption, type Wording, worded } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import type { TASK_OPTIONS } from "./common.ts";
import { type Given, keysGiven, type Option, type Options, type Parsed, type Value } from "./declare.ts";

/** A command's parsed options, with its task and what the caller gave. */
export type Settled<Declared extends Options> = Omit<Parsed<Declared>, "onNotice"> &
  Pick<Task, "onNotice"> & { given: Given<Declared> };

function mistake(value: unknown, { isSecret }: Value): string {
  if (value instanceof Promise) return ". It is a promise: await it first";
  if (isSecret || value === undefined) return "";
  const isSimple = (each: unknown): boolean => Object(each) !== each;
  return [value].flat().every(isSimple) ? `, not ${JSON.stringify(value)}` : "";
}

/** `value` as `kind` converts it. `subject` begins the refusal, as in "The path takes …". */
export function parseValue<Kind extends Value>(
  subject: Wording,
  kind: Kind,
  value: unknown,
): Kind["schema"]["_zod"]["output"] {
  const { success, data } = kind.schema.safeParse(value);
  if (success) return data;
  throw new SequelaError(
    (option) => `${worded(subject, option)} takes ${worded(kind.takes, option)}${mistake(value, kind)}.`,
  );
}

/** An option that is misspelt would otherwise be ignored without a word. */
function unknownOption(caller: string, key: string, known: string[]): SequelaError {
  const meant = known.find((each) => plainly(each) === plainly(key));
  const cure = (option: NameOption): string =>
    meant ? `Write ${option(meant)}` : `Use ${known.map(option).join(", ")}`;
  return new SequelaError((option) => `${caller} cannot take "${key}". ${cure(option)}.`);
}

const plainly = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

/** Adds the options of a settings file that were not given too, and returns those of its keys that are for another job. */
function addStored(caller: string, declared: Options, given: Record<string, unknown>): string[] {
  const file = Object.keys(given).find((key) => declared[key].expand);
  const stored = file && typeof given[file] === "string" ? declared[file].expand?.(given[file]) : undefined;
  const unused: string[] = [];
  for (const [name, value] of Object.entries(stored ?? {})) {
    const key = Object.keys(declared).find((each) => plainly(each) === plainly(name));
    if (key === undefined) unused.push(name);
    else if (key === file) throw new SequelaError(`The settings of ${caller} cannot name further settings.`);
    else if (value?.constructor === Object) given[key] = { ...value, ...(given[key] as object) };
    else if (value !== null) given[key] ??= value;
  }
  return unused;
}

/** Checks a call's options, once, at the door. Null is taken for absent. */
export function parseOptions<Declared extends Options>(
  caller: string,
  declared: Declared,
  options: Given<Declared> | undefined,
): Settled<Declared> {
  if (options !== undefined && options !== null && (typeof options !== "object" || Array.isArray(options))) {
    throw new SequelaError(`The options of ${caller} must be an object.`);
  }
  const given: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(options ?? {})) {
    if (value === undefined || value === null) continue;
    if (!Object.hasOwn(declared, key)) throw unknownOption(caller, key, Object.keys(declared));
    given[key] = value;
  }
  const unused = addStored(caller, declared, given);
  const parsed: Record<string, unknown> = { given };
  const checks = new Set<Option["check"]>();
  for (const key in declared) {
    const kind = declared[key];
    if (key in given || kind.isRequired) {
      parsed[key] = parseValue((option) => option(key), kind, given[key]);
      checks.add(kind.check);
    } else if (kind.default !== undefined) parsed[key] = kind.default;
  }
  for (const check of checks) check?.(given as never);
  const { onNotice, nameOption = asProperties } = given as Given<typeof TASK_OPTIONS>;
  if (onNotice) parsed.onNotice = (notice: Wording) => onNotice(worded(notice, nameOption));
  if (unused.length > 0)
    onNotice?.(`These settings do not apply to ${caller}, and are not used: ${unused.join(", ")}.`);
  return parsed as Settled<Declared>;
}

type Recorded = string | number | boolean | string[] | number[];

/** The given options that a model records. Paths are left out: they may name people, and differ from folder to folder. */
export function recordedOptions(declared: Options, given: object): Record<string, Recorded> {
  const record: Record<string, Recorded> = {};
  for (const key of keysGiven(declared, given)) {
    const [{ recorded }, value] = [declared[key], Reflect.get(given, key)];
    if (!recorded) continue;
    const isPlain = recorded === true ? typeof value !== "object" || Array.isArray(value) : recorded.includes(value);
    record[key] = isPlain ? value : "(given)";
  }
  return record;
}
