import { type ReactNode, useState } from "react";
import type { Message, Settings } from "../../src/app/state.ts";
import type { Role } from "../../src/input/source/roles.ts";
import { asFlags } from "../../src/support/option-names.ts";
import { Button, Field, Select } from "../parts/controls.tsx";
import { ask, useApp } from "./server.ts";
import {
  type ByRole,
  columnsWith,
  describeChoice,
  MEANINGS,
  OPTIONS,
  OTHER_LABELS,
  ROLE_NAMES,
  withChoice,
} from "./settings.ts";

/** What stands in a message for a column, a value or a meaning that only the user knows. */
const BLANK = /^(?:COLUMN|MEANING|DATE)$/;

/** Gives a function that adds a choice to the settings, and so has the records read again. */
export function useChoosing(): (choice: Settings) => void {
  const { state, act } = useApp();
  return (choice) => act(ask("settings", "POST", withChoice(state.settings, choice)));
}

/** Says what each of a column's values means. Nothing is taken from the message's example. */
export function Meanings({ role, values }: { role: Role; values: Record<string, string> }): ReactNode {
  const { settings, inspected } = useApp().state;
  const choose = useChoosing();
  const earlier = (settings.values as ByRole<Record<string, string>> | undefined)?.[role];
  const tables = inspected?.reading?.tables ?? [];
  const [column] = columnsWith(role, tables, settings);
  const sampled = tables.flatMap(({ columns }) => columns).findLast(({ name }) => name === column)?.values ?? [];
  const choices = MEANINGS[role];
  const asked = Object.keys(values).filter((value) => values[value] === "MEANING");
  const written = choices ? [...new Set([...asked, ...sampled])] : Object.keys(values);
  const [meanings, setMeanings] = useState<Record<string, string>>({ ...earlier });
  const [unknown, setUnknown] = useState("");
  const needsValue = written.some((value) => BLANK.test(value));
  const given = needsValue
    ? { ...earlier, [unknown]: "" }
    : choices
      ? meanings
      : { ...meanings, [written[0]]: meanings[written[0]] ?? "" };
  return (
    <span className="controls meanings">
      {needsValue ? (
        <Field label="The value for unknown" value={unknown} onChange={setUnknown} />
      ) : (
        written.map((value) => {
          const bound = {
            label: `“${value}” means`,
            value: Object.hasOwn(meanings, value) ? meanings[value] : "",
            onChange: (meaning: string) => setMeanings({ ...meanings, [value]: meaning }),
          };
          return choices ? (
            <Select
              key={value}
              choices={[["", "As it reads"], ...choices.map((each): [string, string] => [each, each])]}
              {...bound}
            />
          ) : (
            <Field key={value} placeholder="nothing" {...bound} />
          );
        })
      )}
      <Button
        onClick={() =>
          choose({
            values: {
              [role]: choices ? Object.fromEntries(Object.entries(given).filter(([, meaning]) => meaning)) : given,
            },
          })
        }
      >
        Use these meanings
      </Button>
    </span>
  );
}

function Offer({ choice }: { choice: Settings }): ReactNode {
  const tables = useApp().state.inspected?.reading?.tables ?? [];
  const choose = useChoosing();
  const [[key, value]] = Object.entries(choice);
  if (key !== "map" && key !== "values" && key !== "table" && !Object.hasOwn(OPTIONS, key))
    return <code>{asFlags(choice)}</code>;
  const [[role, given] = []] = key === "map" || key === "values" ? Object.entries(value as ByRole<unknown>) : [];
  if (key === "values" && role !== "code")
    return <Meanings role={role as Role} values={given as Record<string, string>} />;
  if (given !== "COLUMN")
    return <Button onClick={() => choose(choice)}>{key === "values" ? "Restore them" : describeChoice(choice)}</Button>;
  const names = new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)));
  return (
    <Select
      isInline
      label={ROLE_NAMES[role as Role]}
      value=""
      choices={[["", `${ROLE_NAMES[role as Role]}…`], ...Array.from(names, (name): [string, string] => [name, name])]}
      onChange={(name) => choose({ map: { [role as Role]: name } })}
    />
  );
}

/** The library's own words, with something to choose wherever they name an option. */
export function MessageText({ message }: { message: Message }): ReactNode {
  return [...message.entries()].map(([place, part]) => {
    if (typeof part === "string") return part;
    if ("choice" in part) return <Offer key={place} choice={part.choice} />;
    const label = OPTIONS[part.option]?.[0] ?? OTHER_LABELS[part.option];
    return label ? <b key={place}>{label}</b> : <code key={place}>{asFlags(part.option)}</code>;
  });
}

export function Notices({ notices }: { notices: Message[] }): ReactNode {
  return notices.map((notice) => (
    <p key={JSON.stringify(notice)} className="note message">
      <MessageText message={notice} />
    </p>
  ));
}
