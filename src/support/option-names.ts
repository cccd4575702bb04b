/** Spells an option's key, or some options with their values, as the caller would write them. */
export type NameOption = (option: string | Readonly<Record<string, unknown>>) => string;

/** A message. One that names options is a function, so that each shell can spell them in its own way. */
export type Wording = string | ((option: NameOption) => string);

export function worded(wording: Wording, option: NameOption): string {
  return typeof wording === "string" ? wording : wording(option);
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function fields(option: Parameters<NameOption>[0], spell: (key: string) => string): string {
  if (typeof option === "string") return spell(option);
  const literal = (value: unknown): string =>
    isRecord(value) ? `{ ${fields(value, String)} }` : JSON.stringify(value);
  return Object.entries(option)
    .map(([key, value]) => `${spell(key)}: ${literal(value)}`)
    .join(", ");
}

export function snakeCase(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

/** For the library: `maxLength: 3`. */
export const asProperties: NameOption = (option) => fields(option, String);

/** For the REST API: `max_length: 3`. */
export const asFields: NameOption = (option) => fields(option, snakeCase);

/** Quoted where a shell would otherwise split it or run part of it. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_.,:=%@+/…-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** For the command: `--max-length 3`, `--map code=dx1,dx2`. */
export const asFlags: NameOption = (option) => {
  if (typeof option === "string") return `--${snakeCase(option).replaceAll("_", "-")}`;
  return Object.entries(option)
    .flatMap(([key, value]) => {
      if (typeof value === "boolean" || value === undefined) return value ? asFlags(key) : [];
      const pairs = (record: object): string[] =>
        Object.entries(record).map(([name, each]) => (isRecord(each) ? `${name}:${pairs(each)}` : `${name}=${each}`));
      // An entry such as t2dm=E11,250 has commas of its own, and so needs a flag of its own.
      const areEntries = Array.isArray(value) && value.some((each) => String(each).includes("="));
      const texts = isRecord(value) ? pairs(value) : areEntries ? value.map(String) : [String(value)];
      return texts.map((text) => `${asFlags(key)} ${shellWord(text)}`);
    })
    .join(" ");
};
