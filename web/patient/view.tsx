import { type ReactNode, useState } from "react";
import { answerFor, horizonsOf } from "../../src/prediction/periods.ts";
import type { Ranking } from "../../src/prediction/types.ts";
import { describeQuestion } from "../../src/prediction/wording.ts";
import { daysOf, describePeriod } from "../../src/support/duration.ts";
import { firstFew } from "../../src/support/wording.ts";
import { Button, Check, Choice } from "../parts/controls.tsx";
import { Card, Empty, Notes } from "../parts/layout.tsx";
import { useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { HistoryForm, type PatientProps } from "./history-form.tsx";
import { AGE_MISTAKE, examplePatient, historyOf, isValidAge } from "./patient.ts";
import { Predictions } from "./predictions.tsx";

const LIST_STEP = 10;
const RANKINGS: Record<Ranking, string> = { probability: "Most likely", excess: "Most above baseline" };

export function PatientView({ patient, onChange }: PatientProps): ReactNode {
  const explorer = useExplorer();
  const { diseasesOnly } = useAddress();
  const [top, setTop] = useState(LIST_STEP);
  const [rankBy, setRankBy] = useState<Ranking>("probability");
  const [linkedOnly, setLinkedOnly] = useState(false);
  const [complications, setComplications] = useState(true);
  const { predictor, links, coding } = explorer.model;
  const [horizon, setHorizon] = useState(predictor.question.horizonDays);
  const { question } = answerFor(predictor, horizon);
  const periods = horizonsOf(predictor).map((days) => [`${days}d`, describePeriod(days)]);
  const hasHistory = patient.visits.some((codes) => codes.length > 0);
  const result =
    hasHistory && isValidAge(patient.age)
      ? explorer.predictor.predict(historyOf(patient), {
          horizon,
          top,
          rankBy,
          linkedOnly,
          complications,
          diseasesOnly,
        })
      : undefined;

  function answer(): ReactNode {
    if (predictor.codes.length === 0) {
      return <Empty title="This model cannot predict">No disease in its records has enough patients.</Empty>;
    }
    if (!isValidAge(patient.age)) return <Empty title="That is not an age">{AGE_MISTAKE}</Empty>;
    if (!result) {
      return (
        <Empty title="Start with the patient’s diagnoses">
          Type each by name, abbreviation or code. The list appears as you go.
          <Button kind="primary" onClick={() => onChange(examplePatient(explorer))}>
            Try an example
          </Button>
        </Empty>
      );
    }
    const { predictions, unknownCodes, notes } = result;
    return (
      <>
        <div role="status">
          {unknownCodes.length > 0 && (
            <p className="note warning">
              Not used, being unknown to the model or too rare in its records: {firstFew(unknownCodes, 30)}. Any risk
              that comes with {unknownCodes.length > 1 ? "them" : "it"} is missing from this list.
            </p>
          )}
          <Notes notes={notes} />
        </div>
        {predictions.length > 0 ? (
          <Predictions predictions={predictions} question={question} />
        ) : (
          <Empty title="Nothing to list">No disease fits these settings. That does not mean there is no risk.</Empty>
        )}
        <div className="controls apart">
          {predictions.length === top && (
            <Button kind="quiet" onClick={() => setTop(top + LIST_STEP)}>
              Show {LIST_STEP} more
            </Button>
          )}
          {coding.system !== "none" && (
            <Check
              label="Only what can arise as a complication"
              hint="Leaves out statuses, causes, the patient’s own diseases under other codes and, within a stay, what is chronic"
              checked={complications}
              onChange={setComplications}
            />
          )}
          {links.links.length > 0 && (
            <Check
              label="Only diseases with an established link from this history"
              checked={linkedOnly}
              onChange={setLinkedOnly}
            />
          )}
        </div>
      </>
    );
  }

  return (
    <div className="patient">
      <h1 className="unseen">Likely complications for a patient</h1>
      <HistoryForm patient={patient} onChange={onChange} unknownCodes={result?.unknownCodes ?? []} />
      <Card
        title={predictor.question.target === "same-visit" ? "Likely further diagnoses" : "Likely new diagnoses"}
        about={`The chance of each ${describeQuestion(question)}.${result ? " Open one to see why." : ""}`}
        actions={
          result && (
            <>
              {periods.length > 1 && (
                <Choice
                  label="Period"
                  choices={Object.fromEntries(periods)}
                  value={`${horizon}d`}
                  onChange={(period) => setHorizon(daysOf(period))}
                />
              )}
              <Choice label="Order" choices={RANKINGS} value={rankBy} onChange={setRankBy} />
            </>
          )
        }
      >
        {answer()}
      </Card>
    </div>
  );
}
