import { asProperties, type Wording, worded } from "./option-names.ts";

/** A mistake in the input or the options. The message names the cause and the cure, and is all that a user is shown. */
export class SequelaError extends Error {
  override name = "SequelaError";
  /** The first option that the message names, as the library spells it. */
  option?: string;
  /** The message, before its options are named. */
  wording: Wording = "";

  constructor(wording: Wording) {
    super(worded(wording, asProperties));
    this.reword(wording);
  }

  reword(wording: Wording): void {
    this.wording = wording;
    this.message = worded(wording, (option) => {
      this.option ??= typeof option === "string" ? option : Object.keys(option)[0];
      return asProperties(option);
    });
  }
}
