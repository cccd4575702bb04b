import { gunzipSync } from "node:zlib";
import { unpack } from "../../src/model/pack.ts";
import type { PublicModel } from "../../src/publish/public-model.ts";

/** The data that a report holds, as anyone with the file could take it out. */
export function embeddedModel(html: string) {
  const [, base64] = html.match(/<script id="model"[^>]*>([^<]*)/);
  return unpack(new Uint8Array(gunzipSync(Buffer.from(base64, "base64")))) as PublicModel;
}
