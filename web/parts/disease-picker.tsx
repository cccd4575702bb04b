import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useId, useState } from "react";
import type { Entry } from "../../src/publish/search/disease-reader.ts";
import { listed } from "../../src/support/wording.ts";
import { type Explorer, useExplorer } from "../shell/explorer.ts";
import { ChapterDot, DiseaseName } from "./disease-name.tsx";
import { titleOf } from "./format.ts";

const SUGGESTIONS = 8;

interface PickerProps {
  label: string;
  /** Also takes a whole list, and codes that the model does not know. */
  takesLists?: boolean;
  focusAtOnce?: boolean;
  onPick(codes: string[]): void;
}

interface Suggestion {
  codes: string[];
  caption: ReactNode;
  /** What of a list is not taken, and stays in the box. */
  rest?: string[];
}

/** Takes what a list names beyond doubt. An ICD code is passed on as typed, so that it is read as the command would. */
function wholeList({ model }: Explorer, entries: Entry[]): Suggestion[] {
  const codeOf = ({ code, named, diseases }: Entry): string | undefined => {
    const isIcd = code !== undefined && model.coding.system !== "none" && !/^\d{6}/.test(code);
    if (named !== undefined) return isIcd ? code : model.diseases[named].code;
    return isIcd && diseases.length === 0 ? code : undefined;
  };
  const taken = entries.filter(codeOf);
  if (taken.length === 0) return [];
  const names = taken.map((entry) => (entry.named === undefined ? entry.text : titleOf(model.diseases[entry.named])));
  const rest = entries.filter((entry) => !taken.includes(entry)).map(({ text }) => text);
  return [{ codes: taken.flatMap((entry) => codeOf(entry) ?? []), caption: `Add ${names.join("; ")}`, rest }];
}

function suggestionsFor(explorer: Explorer, text: string, takesLists = false): Suggestion[] {
  const { model, reader } = explorer;
  const entries = takesLists ? reader.read(text) : [];
  const found = entries.length > 1 ? [] : reader.suggest(text).slice(0, SUGGESTIONS);
  const isUnknownCode = entries[0]?.code !== undefined && entries[0].diseases.length === 0;
  if (found.length === 0 || isUnknownCode) return wholeList(explorer, entries);
  return found.map(({ disease, term }, rank) => ({
    codes: (rank === 0 && entries[0]?.named === disease && wholeList(explorer, entries)[0]?.codes) || [
      model.diseases[disease].code,
    ],
    caption: (
      <>
        <ChapterDot chapter={model.diseases[disease].chapter} />
        <span>
          <DiseaseName disease={model.diseases[disease]} />
          {term && <small className="evidence">Includes: {term}</small>}
        </span>
      </>
    ),
  }));
}

/** A search box that suggests diseases by name, abbreviation or code. */
export function DiseasePicker({ label, takesLists, focusAtOnce, onPick }: PickerProps): ReactNode {
  const explorer = useExplorer();
  const id = useId();
  const [text, setText] = useState("");
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(0);
  const [notUnderstood, setNotUnderstood] = useState<string[]>([]);
  const options = isOpen ? suggestionsFor(explorer, text, takesLists) : [];
  const isLeftOver = takesLists && !isOpen && text.trim() !== "";

  function type(typed: string): void {
    setText(typed);
    setOpen(typed !== "");
    setActive(0);
    setNotUnderstood([]);
  }

  function pick({ codes, rest = [] }: Suggestion): void {
    type(rest.join("; "));
    setOpen(false);
    setNotUnderstood(rest);
    onPick(codes);
  }

  /** A box of one line would run a pasted list's lines together. */
  function onPaste(event: ClipboardEvent<HTMLInputElement>): void {
    const lines = event.clipboardData
      .getData("text")
      .trim()
      .split(/\s*[\r\n]\s*/);
    if (lines.length === 1) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget;
    type(text.slice(0, selectionStart ?? 0) + lines.join("; ") + text.slice(selectionEnd ?? 0));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[event.key];
    if (step !== undefined) {
      event.preventDefault();
      setActive(options.length > 0 ? (active + step) % options.length : 0);
      setOpen(true);
    } else if (event.key === "Enter" && options[active]) pick(options[active]);
    else if (event.key === "Escape") setOpen(false);
  }

  return (
    <div className="picker">
      <input
        role="combobox"
        aria-label={label}
        aria-autocomplete="list"
        aria-expanded={options.length > 0}
        aria-controls={id}
        aria-activedescendant={options[active] && `${id}-${active}`}
        placeholder={`${label}: name or code`}
        autoComplete="off"
        spellCheck={false}
        // biome-ignore lint/a11y/noAutofocus: only for a box that the reader has just asked for
        autoFocus={focusAtOnce}
        value={text}
        onChange={(event) => type(event.target.value)}
        aria-invalid={isLeftOver}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
      />
      <div className="suggestions" id={id} role="listbox" aria-label="Suggestions" hidden={options.length === 0}>
        {options.map((option, index) => (
          <div
            key={option.codes.join()}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => {
              event.preventDefault(); // Keeps the focus in the box.
              pick(option);
            }}
          >
            {option.caption}
          </div>
        ))}
      </div>
      {isLeftOver && (
        <p className="note warning" role="status">
          {notUnderstood.length > 0
            ? `Not understood, so not used: ${listed(notUnderstood)}.`
            : "This text is not used until you choose a diagnosis from its list."}
        </p>
      )}
      {isOpen && options.length === 0 && (
        <p className="suggestions about" role="status">
          Nothing matches. Try other words or the code; a very rare disease is not in the model.
        </p>
      )}
    </div>
  );
}
