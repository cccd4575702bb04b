import type { ReactNode } from "react";
import type { Prediction, Question, Reason } from "../../src/prediction/types.ts";
import { describeReason, formatChance } from "../../src/prediction/wording.ts";
import { probabilityOf } from "../../src/statistics/logistic.ts";
import { spanning } from "../parts/bars.tsx";
import { DiseaseName } from "../parts/disease-name.tsx";
import { formatRatio } from "../parts/format.ts";
import { useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { useKept } from "../shell/kept.ts";

const NOTABLE_RATIO = 1.5;

const isBaseline = (reason: Reason) => reason.kind === "baseline";

/** From the baseline to the patient's own chance, with the chance that each step leads to. */
function Reasons({ prediction, question }: { prediction: Prediction; question: Question }): ReactNode {
  const { diseaseOf } = useExplorer();
  const nameOf = (code: string): string => diseaseOf.get(code)?.name || code;
  const withNames = (reason: Reason): Reason =>
    reason.kind === "pooled" ? { ...reason, codes: reason.codes.map(nameOf) } : reason;
  const { code, because, probability } = prediction;
  const steps = because.toSorted((a, b) => Number(isBaseline(b)) - Number(isBaseline(a)));
  const chanceAfter = (step: number): number =>
    probabilityOf(steps.slice(0, step + 1).reduce((sum, { contribution }) => sum + contribution, 0));
  return (
    <div className="reasons">
      <ul>
        {steps.map((reason, step) => (
          <li key={reason.kind === "rule" ? `rule ${reason.code}` : reason.kind}>
            <b className={isBaseline(reason) ? undefined : reason.contribution > 0 ? "raises" : "lowers"}>
              {!isBaseline(reason) && (reason.contribution > 0 ? "↑ " : "↓ ")}
              {formatChance(chanceAfter(step))}
            </b>
            <span>{describeReason(withNames(reason), question)}</span>
          </li>
        ))}
        <li>
          <b>{formatChance(probability)}</b>
          <span>
            All told, for this patient. <a href={useAddress().linkTo("disease", { code })}>More on this disease</a>
          </span>
        </li>
      </ul>
    </div>
  );
}

const AUROC_MEANING =
  "Among held-out patients: how often one who got this disease was given a higher chance than one who did not. 0.5 is a toss of a coin.";

/** How well this disease was predicted for patients whom the model had not seen. */
function Accuracy({ code }: { code: string }): ReactNode {
  const tested = useExplorer().model.evaluation?.byDisease;
  if (!tested) return undefined;
  const own = tested.find((each) => each.code === code);
  return (
    <small className="accuracy" title={AUROC_MEANING}>
      {own
        ? `AUROC ${own.auroc.toFixed(2)}, against ${own.ageAndSexAuroc.toFixed(2)} by age and sex`
        : "Too few cases to test its accuracy"}
    </small>
  );
}

export function Predictions({ predictions, question }: { predictions: Prediction[]; question: Question }): ReactNode {
  const [opened, setOpened] = useKept<string[]>("opened predictions", []);
  const most = Math.max(...predictions.flatMap(({ probability, baseline }) => [probability, baseline]));
  return (
    <>
      <p className="legend">
        <span>
          <i className="swatch" /> This patient
        </span>
        <span>
          <i className="swatch muted" /> Baseline: {predictions[0].because.find(isBaseline)?.group}
        </span>
      </p>
      <ol className="predictions">
        {predictions.map((prediction) => {
          const { code, probability, baseline } = prediction;
          return (
            <li key={code} data-code={code}>
              <details
                open={opened.includes(code)}
                onToggle={({ currentTarget: { open } }) =>
                  setOpened([...opened.filter((each) => each !== code), ...(open ? [code] : [])])
                }
              >
                <summary>
                  <span>
                    <DiseaseName disease={prediction} />
                    <Accuracy code={code} />
                  </span>
                  <span className="track" aria-hidden>
                    <i className="bar" style={spanning(0, probability / most)} />
                    <i className="bar muted" style={spanning(0, baseline / most)} />
                  </span>
                  <span className="chance">
                    <data value={probability}>{formatChance(probability)}</data>
                    <small>
                      <span className={probability >= NOTABLE_RATIO * baseline ? "raises" : undefined}>
                        {formatRatio(probability / baseline, 2)}×
                      </span>{" "}
                      the baseline of {formatChance(baseline)}
                    </small>
                  </span>
                </summary>
                <Reasons prediction={prediction} question={question} />
              </details>
            </li>
          );
        })}
      </ol>
    </>
  );
}
