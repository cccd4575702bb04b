import { isFooterText } from "../values/text.ts";

/** A comment, a rule, a code fence, a page number or an end-of-file mark: never a row, wherever it stands. */
export function isDecoration(line: string): boolean {
  return /^\s*(?:#|\/\/|```|page \d)/i.test(line) || /^[\s\-=_*+|,;\p{Cc}]*$/u.test(line);
}

/** Whether a short line under a table reads as a remark, and not as a row that was cut off. */
export function isRemark(firstCell: string): boolean {
  const text = firstCell.trim();
  return isFooterText(text) || /\p{L}{2}.*[\s:]|\s\p{L}{2}|\p{Script=Han}{2}.*[：\d]|^(?:end|eof|fin)$/iu.test(text);
}
