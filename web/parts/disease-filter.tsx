import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { type Entry, filterText } from "../../src/publish/search/disease-reader.ts";
import { asTyped } from "../../src/publish/search/typed-list.ts";
import { useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { Button, Field } from "./controls.tsx";
import { DiseaseName } from "./disease-name.tsx";
import { titleOf } from "./format.ts";

const FIRST_CHIPS = 6;
const MOST_GUESSES = 3;

interface MatchesProps {
  entry: Entry;
  /** With nothing, the entry is taken out of the filter. */
  onChange(entry?: Pick<Entry, "text" | "excepted">): void;
}

/** The diseases that one entry was taken for, each of which can be left out and brought back. */
function Matches({ entry, onChange }: MatchesProps): ReactNode {
  const { diseases } = useExplorer().model;
  const [showsAll, setShowsAll] = useState(false);
  const { text, diseases: meant, excepted, unread, guesses } = entry;
  const shown = showsAll ? meant : meant.slice(0, FIRST_CHIPS);
  return (
    <ul className="matches" aria-label={`Matches for ${text}`}>
      {shown.map((disease) => (
        <li key={disease} className="chip">
          <DiseaseName disease={diseases[disease]} />
          <Button
            actsOnce
            label={`Leave out ${titleOf(diseases[disease])}`}
            onClick={() => onChange(meant.length > 1 ? { text, excepted: [...excepted, disease] } : undefined)}
          >
            ×
          </Button>
        </li>
      ))}
      {shown.length < meant.length && (
        <li>
          <Button kind="quiet" onClick={() => setShowsAll(true)}>
            and {meant.length - shown.length} more
          </Button>
        </li>
      )}
      {excepted.map((disease) => (
        <li key={disease} className="chip left-out">
          <DiseaseName disease={diseases[disease]} />
          <Button
            actsOnce
            label={`Bring back ${titleOf(diseases[disease])}`}
            onClick={() => onChange({ text, excepted: excepted.filter((each) => each !== disease) })}
          >
            +
          </Button>
        </li>
      ))}
      {unread.length > 0 && (
        <li className="note warning">
          Not understood, or not in this model: “{unread.join("”, “")}”.
          {meant.length === 0 &&
            guesses.slice(0, MOST_GUESSES).map(({ disease }) => (
              <Button key={disease} onClick={() => onChange({ text: asTyped(diseases[disease].code), excepted: [] })}>
                Use <DiseaseName disease={diseases[disease]} />
              </Button>
            ))}
        </li>
      )}
    </ul>
  );
}

/** A box of typed diseases, bound to a setting of the address, over what they were taken for. */
export function DiseaseFilter({ label, setting }: { label: string; setting: string }): ReactNode {
  const { model, reader } = useExplorer();
  const { settings, change } = useAddress();
  const text = useDeferredValue(settings[setting] ?? "");
  const entries = useMemo(() => reader.read(text), [reader, text]);
  const write = (typed: string): void => change({ [setting]: typed, page: "" });
  return (
    <div className="disease-filter">
      <Field
        label={label}
        type="search"
        placeholder="Names, codes or ranges"
        value={settings[setting]}
        onChange={write}
      />
      {[...entries.entries()].map(([place, entry]) => (
        <div key={place}>
          {place > 0 && <small>and</small>}
          <Matches
            entry={entry}
            onChange={(changed) =>
              write(
                filterText(
                  model,
                  entries.flatMap((each) => (each === entry ? (changed ?? []) : each)),
                ),
              )
            }
          />
        </div>
      ))}
    </div>
  );
}
