import { z } from "@hono/zod-openapi";
import { diseaseReaderOf } from "../../publish/search/disease-reader.ts";
import type { SearchableModel } from "../../publish/search/searchable.ts";

const MOST_ROWS = 1000;
const LONGEST_TEXT = 500;

export const typedText = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().max(LONGEST_TEXT).optional().describe(description);

export const flag = (description: string): z.ZodType<boolean | undefined> =>
  z.stringbool().optional().describe(description).openapi({ type: "boolean" });

/** Text is converted first rather than coerced, which the OpenAPI document would describe as taking null. */
const typedNumber = (schema: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((text) => (typeof text === "string" ? Number(text) : text), schema);

export const bound = (description: string, schema = z.number()): z.ZodType<number | undefined> =>
  typedNumber(schema.min(0)).optional().describe(description);

export const DISEASES_ONLY = flag("Leaves out status and external-cause codes");
export const ORDER = z.enum(["desc", "asc"]).default("desc").describe("Of `sort`");

export const PAGE_QUERY = {
  limit: typedNumber(z.int().min(0).max(MOST_ROWS)).default(50).describe("The most rows on this page"),
  offset: typedNumber(z.int().min(0)).default(0).describe("The rows to skip"),
};

export const PAGE_ANSWER = {
  total: z.int().describe("The matches on all pages"),
  withheld: z.int().describe("How many of the whole model's are left out, since they would reveal a small group"),
};

export function pageOf<List extends { slice(start: number, end: number): List }>(
  list: List,
  { limit, offset }: { limit: number; offset: number },
): List {
  return list.slice(offset, offset + limit);
}

export const READING_ANSWER = {
  matched: z
    .array(z.object({ text: z.string(), codes: z.array(z.string()) }))
    .describe("Each disease that was typed in a filter, with the codes that it was taken for"),
  not_understood: z.array(z.string()).describe("What was typed in a filter and means no disease of the model"),
};

/** How a query's typed filters were read. */
export function readingOf(
  model: SearchableModel,
  ...texts: (string | undefined)[]
): z.input<z.ZodObject<typeof READING_ANSWER>> {
  const entries = texts.flatMap((text) => (text ? diseaseReaderOf(model).read(text) : []));
  return {
    matched: entries.map(({ text, diseases }) => ({ text, codes: diseases.map((each) => model.diseases[each].code) })),
    not_understood: entries.flatMap(({ unread }) => unread),
  };
}
