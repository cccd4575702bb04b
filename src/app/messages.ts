import type { Task } from "../options/common.ts";
import { type NameOption, type Wording, worded } from "../support/option-names.ts";
import type { Message } from "./state.ts";

/** Stands on both sides of an option. It is random, since a message may quote any text of the records. */
const MARK = crypto.randomUUID();

const marked: NameOption = (option) =>
  MARK + JSON.stringify(typeof option === "string" ? { option } : { choice: option }) + MARK;

/** A message with its options kept apart, so that the page can offer each as something to choose. */
export function messageOf(wording: Wording): Message {
  return worded(wording, marked)
    .split(MARK)
    .map((part, place) => (place % 2 === 0 ? part : JSON.parse(part)));
}

/** Collects a job's notices as such messages. */
export function noticeTask(notices: Message[]): Task {
  return { nameOption: marked, onNotice: (notice) => notices.push(messageOf(notice)) };
}
