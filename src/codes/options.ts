import { optionGroup } from "../options/declare.ts";
import { CODES, SWITCH } from "../options/values.ts";

export const CODE_FILTER_OPTIONS = optionGroup(
  { heading: "Codes", recorded: true },
  {
    exclude: { ...CODES, help: "codes to leave out" },
    diseasesOnly: { ...SWITCH, help: "leave out status and external-cause codes" },
  },
);

export const HIGHLIGHTS = {
  ...SWITCH,
  help: "keep only the rows that the screen shows: varied clinical findings first",
};
