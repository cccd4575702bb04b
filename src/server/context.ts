import type { HttpBindings } from "@hono/node-server";
import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Wording } from "../support/option-names.ts";

export interface Env {
  Bindings: HttpBindings;
}

export type App = OpenAPIHono<Env>;
export type Call = Context<Env>;
export type Middleware = MiddlewareHandler<Env>;

/** The options that it names are the operator's, and are spelled as the operator gave them. */
export class Refusal extends HTTPException {
  readonly wording: Wording;

  constructor(status: ContentfulStatusCode, wording: Wording) {
    super(status);
    this.wording = wording;
  }
}

/** Ends a request with `{"error": message}`. The message goes to the caller alone, never to the log. */
export function refuse(status: ContentfulStatusCode, message: Wording): never {
  throw new Refusal(status, message);
}

/** The address under which the caller knows the service. Only a listed Host gets as far as asking. */
export function serviceUrl(call: Call, publicUrl: string | undefined): string {
  return publicUrl ?? new URL(call.req.url).origin;
}
