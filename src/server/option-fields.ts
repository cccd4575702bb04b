import { z } from "@hono/zod-openapi";
import type { Given, Options } from "../options/declare.ts";
import { parseOptions, type Settled } from "../options/parse.ts";
import { asFields, snakeCase, worded } from "../support/option-names.ts";

/** Options as the optional fields of a request. */
export function fieldsOf(declared: Options): Record<string, z.ZodOptional> {
  const fields = Object.entries(declared).map(([key, { schema, help = "" }]) => {
    const field = z.fromJSONSchema(z.toJSONSchema(schema, { io: "input" }));
    return [snakeCase(key), field.optional().describe(worded(help, asFields))];
  });
  return Object.fromEntries(fields);
}

/** The options among a request's fields. */
export function optionsIn<Declared extends Options>(declared: Declared, request: object): Settled<Declared> {
  const given = Object.keys(declared).map((key) => [key, Reflect.get(request, snakeCase(key))]);
  return parseOptions("A request", declared, Object.fromEntries(given) as Given<Declared>);
}
