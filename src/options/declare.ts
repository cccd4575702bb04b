import type * as z from "zod/mini";
import type { Wording } from "../support/option-names.ts";

/** What an option's value may be, in the library and as it is typed after a flag. */
export interface Value<Schema extends z.ZodMiniType = z.ZodMiniType> {
  schema: Schema;
  /** Completes "maxLength takes …". */
  takes: Wording;
  /** What follows the flag in the command's help, such as `<n>`. Absent for a switch. */
  placeholder?: string;
  /** Turns the text after a flag into the library's value. `earlier` is what the same flag gave before. */
  fromText?(text: string, earlier?: unknown): unknown;
  /** A value that may hold a password is never repeated in a message. */
  isSecret?: boolean;
}

/** The one declaration of an option, from which its type, flag, check and place in a model's record all follow. */
export interface Option<Schema extends z.ZodMiniType = z.ZodMiniType> extends Value<Schema> {
  /** Its line in the command's help. An option without one is for the library alone. */
  help?: Wording;
  default?: z.output<Schema>;
  isRequired?: boolean;
  /** Its one-letter flag. */
  short?: string;
  /** Whether a model records it. Where it may also be a file or a table, the values that are neither. */
  recorded?: boolean | readonly string[];
  /** Its heading in the command's help. */
  heading?: string;
  /** For an option that names a file of other options: reads them. */
  expand?(path: string): Record<string, unknown>;
  /** Refuses options that contradict each other. It sees only what was given, and no default. */
  check?(given: never): void;
}

export type Options = Readonly<Record<string, Option>>;

type Flat<T> = { [Key in keyof T]: T[Key] } & {};
type RequiredWhere<Declared, Marked, Values extends Record<keyof Declared, unknown>> = Flat<
  { [Key in keyof Declared as Declared[Key] extends Marked ? Key : never]: Values[Key] } & {
    [Key in keyof Declared as Declared[Key] extends Marked ? never : Key]?: Values[Key];
  }
>;

/** The options as a caller gives them. */
export type Given<Declared extends Options> = RequiredWhere<
  Declared,
  { isRequired: true },
  { [Key in keyof Declared]: z.input<Declared[Key]["schema"]> }
>;

/** The options as a stage gets them: checked, converted and with their defaults. */
export type Parsed<Declared extends Options> = RequiredWhere<
  Declared,
  { isRequired: true } | { default: unknown },
  { [Key in keyof Declared]: z.output<Declared[Key]["schema"]> }
>;

/** Declares a stage's options, with what they all share. A command's options are such groups, spread together. */
export function optionGroup<const Declared extends Options>(
  shared: Pick<Option, "heading" | "recorded">,
  declared: Declared,
  check?: (given: Given<NoInfer<Declared>>) => void,
): Declared {
  const entries = Object.entries(declared).map(([key, option]) => [key, { ...shared, check, ...option }]);
  return Object.fromEntries(entries);
}

/** The keys of those of the `declared` options that were given. */
export function keysGiven(declared: object, given: object): string[] {
  return Object.keys(declared).filter((key) => Object.hasOwn(given, key));
}

/** Those of a larger job's options that are `declared`. */
export function pick<Declared extends Options>(declared: Declared, given: Given<NoInfer<Declared>>): Given<Declared> {
  return Object.fromEntries(keysGiven(declared, given).map((key) => [key, Reflect.get(given, key)])) as Given<Declared>;
}
