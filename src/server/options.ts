import * as z from "zod/mini";
import { TASK_OPTIONS } from "../options/common.ts";
import { optionGroup } from "../options/declare.ts";
import type { Settled } from "../options/parse.ts";
import { list, SWITCH, text, wholeNumber } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";

/** What a clinician did with a card. It holds no free text, since a comment may name the patient. */
export interface CardFeedback {
  /** The card's `uuid`. */
  card: string;
  outcome: "accepted" | "overridden";
  /** The code of the override reason, where it is one that the card offered. */
  reason?: string;
  time: string;
}

const SHORTEST_TOKEN = 16;

export const SERVE_OPTIONS = optionGroup(
  {},
  {
    port: { ...wholeNumber(0, 65_535), default: 8420, help: "0 takes any free port" },
    host: { ...text("<address>"), default: "127.0.0.1", help: "any but loopback needs authentication" },
    publicUrl: { ...text("<url>"), help: "the address that clients use, behind a proxy or a name" },
    allowHost: { ...list("<names>"), help: "further names that the Host header may hold" },
    allowOrigin: { ...list("<origins>"), help: "web pages that may call the service" },
    /** Clients send it as `Authorization: Bearer …`. It has no flag, since other users can read a command line. */
    token: { ...text("<token>"), isSecret: true },
    trustIssuer: {
      schema: z.readonly(z.record(z.string().check(z.minLength(1)), z.string().check(z.minLength(1)))),
      takes: "ISSUER=KEYS, with a JWK Set's URL or file",
      placeholder: "<issuer=keys>",
      fromText(entry, earlier?: object) {
        const [, issuer, keys] = /^([^=]*)=?(.*)$/s.exec(entry) as string[];
        return { ...earlier, [issuer]: keys };
      },
      help: "accept an issuer's JWTs, given its JWK Set's URL or file",
    },
    allowFhirServer: { ...list("<urls>"), help: "FHIR servers from which a missing prefetch may be fetched" },
    tlsCert: { ...text("<file>"), help: "speak HTTPS, with this PEM certificate chain" },
    tlsKey: { ...text("<file>"), help: "the certificate's PEM key" },
    feedbackFile: { ...text("<file>"), help: "append feedback on cards to this file (default: a notice for each)" },
    logRequests: { ...SWITCH, help: "log each request's method, route, status and duration" },
    ...TASK_OPTIONS,
  },
  ({ token, tlsCert, tlsKey }) => {
    if (token !== undefined && (token.length < SHORTEST_TOKEN || !/^[!-~]+$/.test(token))) {
      throw new SequelaError(
        `The token needs at least ${SHORTEST_TOKEN} ASCII characters and no spaces. "openssl rand -hex 32" makes one.`,
      );
    }
    if ((tlsCert === undefined) === (tlsKey === undefined)) return;
    throw new SequelaError((option) => `HTTPS needs both ${option("tlsCert")} and ${option("tlsKey")}.`);
  },
);

export type ServeOptions = Settled<typeof SERVE_OPTIONS>;

/** A running service. */
export interface Service {
  /** Where it listens, such as `http://127.0.0.1:8420`. */
  url: string;
  /** Takes no more connections, and resolves once the requests under way are answered. An abort does the same. */
  close(): Promise<void>;
  /** Resolves when it has stopped. */
  closed: Promise<void>;
}
