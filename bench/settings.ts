import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string" },
    only: { type: "string" },
    "no-peers": { type: "boolean" },
    record: { type: "boolean" },
  },
});

/** `npm run bench -- [SUITE…] [--only PATTERN] [--runs N] [--no-peers] [--record]` */
export const SETTINGS = {
  suites: positionals,
  /** Picks jobs within a suite by name. */
  only: new RegExp(values.only ?? "", "i"),
  runs: values.runs === undefined ? undefined : Number(values.runs),
  /** Also writes each table into docs/performance.md, where that has a place for it. */
  record: values.record === true,
  peers: !values["no-peers"],
};
