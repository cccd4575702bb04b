import { readFile } from "node:fs/promises";
import type { JWTVerifyGetKey } from "jose";
import { SequelaError } from "../support/errors.ts";
import { checkSecureUrl } from "./addresses.ts";
import { refuse } from "./context.ts";

/** CDS Hooks forbids `none` and every algorithm with a shared key. */
const ALGORITHMS = ["ES256", "ES384", "ES512", "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "EdDSA"];
const CLOCK_TOLERANCE_SECONDS = 5;
const OLDEST_TOKEN_SECONDS = 3600;
const MOST_LIVE_TOKENS = 1_000_000;
const LONGEST_NONCE = 256;
const SECONDS_BETWEEN_SWEEPS = 30;

/** Throws the refusal of a token that is not good for this one call to `audience`. */
export type JwtCheck = (token: string, audience: string) => Promise<void>;

async function keysOf(issuer: string, source: string): Promise<JWTVerifyGetKey> {
  const { createLocalJWKSet, createRemoteJWKSet } = await import("jose");
  if (/^https?:/i.test(source)) return createRemoteJWKSet(checkSecureUrl("trustIssuer", source));
  try {
    return createLocalJWKSet(JSON.parse(await readFile(source, "utf8")));
  } catch {
    throw new SequelaError(`Cannot read the keys of ${issuer} from ${source}. Give a JWK Set file, or its https URL.`);
  }
}

/** Remembers each token until it would be refused for its age anyway. */
function replayCheck(): (nonce: string, validUntil: number) => void {
  const used = new Map<string, number>();
  let nextSweep = 0;
  return (nonce, validUntil) => {
    const now = Date.now() / 1000;
    if (now > nextSweep) {
      for (const [each, until] of used) if (until + CLOCK_TOLERANCE_SECONDS + 1 < now) used.delete(each);
      nextSweep = now + SECONDS_BETWEEN_SWEEPS;
    }
    if (used.has(nonce)) refuse(401, "This JWT was used before. Sign one with a new jti for each call.");
    if (used.size >= MOST_LIVE_TOKENS) refuse(429, "Too many JWTs are still valid. Give them a shorter life.");
    used.set(nonce, validUntil);
  };
}

/** Keys come only from where the operator said: a token's own `jku` is never followed. */
export async function createJwtCheck(issuers: Readonly<Record<string, string>>): Promise<JwtCheck> {
  const { decodeJwt, errors, jwtVerify } = await import("jose");
  const issuersFaults = [errors.JOSEError, errors.JWKSTimeout, errors.JWKSInvalid].map(({ code }) => code);
  const keysByIssuer = new Map<unknown, JWTVerifyGetKey>();
  for (const [issuer, source] of Object.entries(issuers)) keysByIssuer.set(issuer, await keysOf(issuer, source));
  const checkUnused = replayCheck();

  async function verify(token: string, audience: string): Promise<Record<string, unknown> | undefined> {
    const keys = keysByIssuer.get(decodeJwt(token).iss);
    if (!keys) return undefined;
    const { payload } = await jwtVerify(token, keys, {
      algorithms: ALGORITHMS,
      audience,
      typ: "JWT",
      requiredClaims: ["exp", "iat", "jti"],
      maxTokenAge: OLDEST_TOKEN_SECONDS,
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    });
    return payload;
  }

  return async (token, audience) => {
    const claims = await verify(token, audience).catch((error: unknown) => {
      if (!(error instanceof errors.JOSEError) || issuersFaults.includes(error.code)) {
        refuse(503, "The keys of this JWT's issuer could not be fetched or used.");
      }
      const wrongAudience = error instanceof errors.JWTClaimValidationFailed && error.claim === "aud";
      refuse(401, `The JWT is refused: ${wrongAudience ? `its aud must be ${audience}` : error.message}.`);
    });
    if (!claims)
      refuse(
        401,
        (option) => `The JWT's issuer is not trusted. The operator can add it with ${option("trustIssuer")}.`,
      );
    const { iss, jti, exp, iat } = claims;
    if (typeof jti !== "string" || jti === "" || jti.length > LONGEST_NONCE) {
      refuse(401, `The JWT's jti must be a text of 1 to ${LONGEST_NONCE} characters.`);
    }
    checkUnused(JSON.stringify([iss, jti]), Math.min(Number(exp), Number(iat) + OLDEST_TOKEN_SECONDS));
  };
}
