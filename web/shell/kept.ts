import { useState } from "react";

/** What the reader has typed, chosen or opened. It is in no address and no storage of the browser's. */
export const kept = { values: {} as Record<string, unknown>, onChange(): void {} };

/** State that outlives a look at another view. A component whose `name` changes needs a new React key too. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(Object.hasOwn(kept.values, name) ? (kept.values[name] as Value) : initial);
  return [
    value,
    (changed) => {
      kept.values[name] = changed;
      setValue(changed);
      kept.onChange();
    },
  ];
}
