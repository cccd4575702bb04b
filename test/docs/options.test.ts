import { expect, it } from "vitest";
import { optionsPage } from "../../scripts/options.ts";
import { textOf } from "./pages.ts";

const unpadded = (page) => page.replace(/ +/g, " ").replace(/-{3,}/g, "---").replaceAll("\\", "");

it("the reference of options is what `npm run options` makes", async () => {
  expect(unpadded(textOf("docs/options.md"))).toBe(unpadded(await optionsPage()));
});
