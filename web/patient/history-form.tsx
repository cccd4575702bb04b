import { type ReactNode, useMemo, useRef, useState } from "react";
import { createResolver } from "../../src/codes/resolver.ts";
import { createHistoryResolver } from "../../src/prediction/history.ts";
import { Button, Choice, Field } from "../parts/controls.tsx";
import { DiseaseName } from "../parts/disease-name.tsx";
import { DiseasePicker } from "../parts/disease-picker.tsx";
import { titleOf } from "../parts/format.ts";
import { Card } from "../parts/layout.tsx";
import { useExplorer } from "../shell/explorer.ts";
import { useKept } from "../shell/kept.ts";
import { isValidAge, NO_PATIENT, type Patient } from "./patient.ts";

const MOST_UNDONE = 50;
const SEXES = { female: "Female", male: "Male", unknown: "Not given" };

interface VisitProps {
  title: string;
  codes: string[];
  isUsed(code: string): boolean;
  focusAtOnce: boolean;
  onChange(codes: string[]): void;
  onRemove?(): void;
}

function Visit({ title, codes, isUsed, focusAtOnce, onChange, onRemove }: VisitProps): ReactNode {
  const { model, diseaseOf } = useExplorer();
  const resolve = useMemo(() => createResolver({ codes: model.rules.codes, coding: model.coding }), [model]);
  const visit = useRef<HTMLFieldSetElement>(null);

  /** For a button that is about to vanish, and would take the keyboard's place with it. */
  function changeAndRefocus(changed: string[]): void {
    onChange(changed);
    visit.current?.querySelector("input")?.focus();
  }

  function add(typed: string[]): void {
    const itemsOf = (code: string): string[] => resolve(code).map((item) => model.rules.codes[item]);
    onChange([...new Set([...codes, ...typed.flatMap((code) => (itemsOf(code).length > 0 ? itemsOf(code) : code))])]);
  }

  return (
    <fieldset className="visit" ref={visit}>
      <legend>{title}</legend>
      {onRemove && (
        <Button actsOnce kind="quiet" label={`Remove ${title}`} onClick={onRemove}>
          Remove
        </Button>
      )}
      <ul>
        {codes.map((code, rank) => {
          const disease = diseaseOf.get(code) ?? { code, name: "" };
          const others = codes.filter((each) => each !== code);
          const isUnknown = !isUsed(code);
          return (
            <li key={code} className={isUnknown ? "chip unknown" : "chip"}>
              <DiseaseName disease={disease} />
              {isUnknown && <small>not used</small>}
              {model.predictor.ranked && rank === 0 && <small className="main">main</small>}
              {model.predictor.ranked && rank > 0 && (
                <Button
                  label={`Make ${titleOf(disease)} the main diagnosis`}
                  onClick={() => changeAndRefocus([code, ...others])}
                >
                  ↑
                </Button>
              )}
              <Button actsOnce label={`Remove ${titleOf(disease)}`} onClick={() => changeAndRefocus(others)}>
                ×
              </Button>
            </li>
          );
        })}
      </ul>
      <DiseasePicker label="Add a diagnosis" takesLists focusAtOnce={focusAtOnce} onPick={add} />
    </fieldset>
  );
}

interface FormProps {
  patient: Patient;
  onChange(patient: Patient): void;
}

export function HistoryForm({ patient, onChange }: FormProps): ReactNode {
  const { predictor, provenance, coding } = useExplorer().model;
  const { age, sex, visits } = patient;
  const [earlier, setEarlier] = useKept<Patient[]>("earlier patients", []);
  const resolve = useMemo(
    () => createHistoryResolver(predictor.codes, coding, predictor.versions !== undefined),
    [predictor, coding],
  );
  const used = new Set(resolve({ visits: visits.map((codes) => ({ codes })) }).visits.flat());
  const isUsed = (code: string): boolean =>
    resolve({ visits: [{ codes: [code] }] })
      .visits.flat()
      .some((item) => item >= 0 && used.has(item));
  const [hasAddedVisit, setAddedVisit] = useState(false);
  const hasReturns =
    predictor.question.target === "next-visit" || provenance.cohort.visits !== provenance.cohort.patients;

  function replace(changed: Patient): void {
    setEarlier([...earlier, patient].slice(-MOST_UNDONE));
    onChange(changed);
  }
  const setVisits = (changed: string[][]): void => replace({ ...patient, visits: changed });

  function undo(): void {
    const before = earlier[earlier.length - 1];
    // The age and sex are no steps of their own, and come back only where they were cleared.
    onChange(age === "" && sex === "unknown" ? before : { ...patient, visits: before.visits });
    setEarlier(earlier.slice(0, -1));
  }

  function titleAt(index: number): string {
    if (visits.length === 1) return predictor.question.target === "same-visit" ? "This stay" : "Latest visit";
    return `Visit ${index + 1}${index === visits.length - 1 ? " (latest)" : ""}`;
  }

  const actions = (
    <>
      {earlier.length > 0 && <Button onClick={undo}>Undo</Button>}
      {(age !== "" || sex !== "unknown" || visits.flat().length > 0) && (
        <Button actsOnce onClick={() => replace(NO_PATIENT)}>
          Clear
        </Button>
      )}
    </>
  );
  return (
    <Card title="Patient" about="What you type stays on this computer." actions={actions}>
      <div className="controls">
        {predictor.usesAge && (
          <Field
            label="Age"
            inputMode="decimal"
            value={age}
            aria-invalid={!isValidAge(age)}
            onChange={(typed) => onChange({ ...patient, age: typed })}
          />
        )}
        <Choice label="Sex" choices={SEXES} value={sex} onChange={(chosen) => onChange({ ...patient, sex: chosen })} />
      </div>
      {visits.map((codes, index) => (
        <Visit
          key={index}
          title={titleAt(index)}
          codes={codes}
          isUsed={isUsed}
          focusAtOnce={hasAddedVisit}
          onChange={(changed) => setVisits(visits.with(index, changed))}
          onRemove={visits.length > 1 ? () => setVisits(visits.toSpliced(index, 1)) : undefined}
        />
      ))}
      {hasReturns && (
        <Button
          disabled={visits[visits.length - 1].length === 0}
          onClick={() => {
            setAddedVisit(true);
            setVisits([...visits, []]);
          }}
        >
          Add a later visit
        </Button>
      )}
    </Card>
  );
}
