import { type InputHTMLAttributes, type ReactNode, useId } from "react";
import { numberOf } from "../shell/address.ts";

interface CheckProps {
  label: string;
  hint?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Check({ label, hint, checked, onChange }: CheckProps): ReactNode {
  return (
    <label className="check" title={hint}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

interface FieldProps extends Omit<InputHTMLAttributes<HTMLInputElement>, "onChange"> {
  label: string;
  value: string | undefined;
  onChange(text: string): void;
}

export function Field({ label, value = "", onChange, ...input }: FieldProps): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <input autoComplete="off" value={value} onChange={(event) => onChange(event.target.value)} {...input} />
    </label>
  );
}

/** A browser's own number box drops the comma of "2,5", and so makes it 25. */
export function NumberField({ isWhole, ...field }: FieldProps & { isWhole?: boolean }): ReactNode {
  const isInvalid = Boolean(field.value?.trim()) && numberOf(field.value, { isWhole }) === undefined;
  return (
    <div className="number-field">
      <Field inputMode={isWhole ? "numeric" : "decimal"} aria-invalid={isInvalid} {...field} />
      {isInvalid && <small role="alert">Not used: it is not a {isWhole && "whole "}number.</small>}
    </div>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  /** Each value's caption. */
  choices: Record<Value, string>;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A few choices side by side, of which one is taken. */
export function Choice<Value extends string>({ label, choices, value, onChange }: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset className="choice">
      <legend>{label}</legend>
      <div>
        {(Object.keys(choices) as Value[]).map((each) => (
          <label key={each}>
            <input
              type="radio"
              name={name}
              autoComplete="off"
              checked={each === value}
              onChange={() => onChange(each)}
            />
            {choices[each]}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface SelectProps {
  label: string;
  /** Its label is then for screen readers alone. */
  isInline?: boolean;
  choices: [value: string, caption: string][];
  value: string;
  onChange(value: string): void;
}

/** One of many choices. */
export function Select({ label, isInline, choices, value, onChange }: SelectProps): ReactNode {
  return (
    <label className={isInline ? "select" : "field select"}>
      <span className={isInline ? "unseen" : undefined}>{label}</span>
      <select value={value} onChange={(event) => onChange(event.target.value)}>
        {choices.map(([each, caption]) => (
          <option key={each} value={each}>
            {caption}
          </option>
        ))}
      </select>
    </label>
  );
}

interface ButtonProps {
  kind?: "primary" | "quiet";
  /** Its name for a screen reader, where its content is a sign or says too little. */
  label?: string;
  disabled?: boolean;
  /** Ignores the second half of a double click, which would land on whatever took the place of the first. */
  actsOnce?: boolean;
  onClick(): void;
  children: ReactNode;
}

export function Button({ kind, label, actsOnce, onClick, ...button }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={kind}
      aria-label={label}
      title={label}
      onClick={({ detail }) => (actsOnce && detail > 1) || onClick()}
      {...button}
    />
  );
}
