import { z } from "@hono/zod-openapi";
import { bodyLimit } from "hono/body-limit";
import { withCommas } from "../support/wording.ts";
import { type App, type Call, type Middleware, refuse } from "./context.ts";

const MOST_PROBLEMS_SHOWN = 3;
const LONGEST_PROBLEM = 200;

const Refusal = z
  .object({ error: z.string().describe("The cause and, where there is one, the cure") })
  .openapi("Error");

/** One operation. Its schemas both check the request and describe it in the OpenAPI document. */
interface Operation<Input extends z.ZodType, Output extends z.ZodType> {
  path: string;
  id: string;
  summary: string;
  input: Input;
  output: Output;
  /** Refusals that are particular to this operation, by status. */
  refusals?: Record<number, string>;
  /** Documents it as needing no authentication. */
  isOpen?: boolean;
  answer(input: z.output<Input>, call: Call): z.input<Output> | Promise<z.input<Output>>;
}

function checked<Input extends z.ZodType>(schema: Input, value: unknown, whole: string): z.output<Input> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, MOST_PROBLEMS_SHOWN)
    .map(({ path, message }) => `${z.core.toDotPath(path) || whole}: ${message}`.slice(0, LONGEST_PROBLEM));
  return refuse(400, `${problems.join("; ")}. See /openapi.json.`);
}

const json = <T>(schema: T): { "application/json": { schema: T } } => ({ "application/json": { schema } });

function document<Input extends z.ZodType, Output extends z.ZodType>(
  app: App,
  { path, id, summary, output, refusals = {}, isOpen }: Operation<Input, Output>,
  rest: Pick<Parameters<App["openAPIRegistry"]["registerPath"]>[0], "method" | "request">,
): void {
  const failures = Object.entries({ ...refusals, default: "The request is refused" }).map(([status, description]) => [
    status,
    { description, content: json(Refusal) },
  ]);
  const responses = { 200: { description: summary, content: json(output) }, ...Object.fromEntries(failures) };
  app.openAPIRegistry.registerPath({
    ...rest,
    path,
    operationId: id,
    summary,
    responses,
    ...(isOpen && { security: [] }),
  });
}

function refuseOtherMethods(app: App, path: string, method: string): void {
  app.all(path, (call) => {
    call.header("Allow", method);
    return refuse(405, `${path} takes ${method}.`);
  });
}

function limitBody(maxSize: number): Middleware {
  const onError = (): never => refuse(413, `The body is larger than the limit of ${withCommas(maxSize)} bytes.`);
  const countBytes = bodyLimit({ maxSize, onError });
  // Counting turns the body into a web stream, which costs more than a prediction; Node holds a declared length true.
  return (call, next) => {
    const declared = call.env.incoming.headers["content-length"];
    if (declared === undefined) return countBytes(call, next);
    return Number(declared) > maxSize ? onError() : next();
  };
}

export function addGet<Input extends z.ZodObject, Output extends z.ZodType>(
  app: App,
  operation: Operation<Input, Output>,
): void {
  document(app, operation, { method: "get", request: { query: operation.input } });
  app.get(operation.path, async (call) => {
    const entries = Object.entries(call.req.queries() as Record<string, string[]>);
    const repeated = entries.find(([, values]) => values.length > 1);
    if (repeated) refuse(400, `Give ${repeated[0].slice(0, LONGEST_PROBLEM)} once.`);
    // A form sends its empty fields too.
    const query = Object.fromEntries(entries.map(([name, [value]]) => [name, value.trim() === "" ? undefined : value]));
    return Response.json(await operation.answer(checked(operation.input, query, "query"), call));
  });
  refuseOtherMethods(app, operation.path, "GET");
}

export function addPost<Input extends z.ZodType, Output extends z.ZodType>(
  app: App,
  operation: Operation<Input, Output> & { mostBytes: number },
): void {
  document(app, operation, { method: "post", request: { body: { required: true, content: json(operation.input) } } });
  app.post(operation.path, limitBody(operation.mostBytes), async (call) => {
    const body: unknown = await call.req.json().catch(() => refuse(400, "The body is not JSON."));
    return Response.json(await operation.answer(checked(operation.input, body, "body"), call));
  });
  refuseOtherMethods(app, operation.path, "POST");
}
