import type { ReactNode } from "react";
import { answerFor, horizonsOf } from "../../src/prediction/periods.ts";
import { OUTSIDE_POPULATION } from "../../src/prediction/population.ts";
import type { PredictionResult, PredictOptions, Ranking } from "../../src/prediction/types.ts";
import { describeQuestion } from "../../src/prediction/wording.ts";
import { daysOf, describePeriod } from "../../src/support/duration.ts";
import { firstFew } from "../../src/support/wording.ts";
import { Button, Check, Choice } from "../parts/controls.tsx";
import { Card, Empty } from "../parts/layout.tsx";
import { useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { useKept } from "../shell/kept.ts";
import { HistoryForm } from "./history-form.tsx";
import { AGE_MISTAKE, examplePatient, historyOf, isValidAge, NO_PATIENT } from "./patient.ts";
import { Predictions } from "./predictions.tsx";

const LIST_STEP = 10;
const RANKINGS: Record<Ranking, string> = { probability: "Most likely", excess: "Most above baseline" };

export function PatientView(): ReactNode {
  const explorer = useExplorer();
  const { diseasesOnly } = useAddress();
  const [patient, onChange] = useKept("patient", NO_PATIENT);
  const [top, setTop] = useKept("top", LIST_STEP);
  const [rankBy, setRankBy] = useKept<Ranking>("ranking", "probability");
  const [linkedOnly, setLinkedOnly] = useKept("linked only", false);
  const [complications, setComplications] = useKept("complications", true);
  const { predictor, links, coding } = explorer.model;
  const [horizon, setHorizon] = useKept("horizon", predictor.question.horizonDays);
  const { question } = answerFor(predictor, horizon);
  const periods = horizonsOf(predictor).map((days) => [`${days}d`, describePeriod(days)]);
  const hasHistory = patient.visits.some((codes) => codes.length > 0);
  const options = { horizon, top, rankBy, linkedOnly, complications, diseasesOnly };
  const predictWith = (changed: PredictOptions): PredictionResult =>
    explorer.predictor.predict(historyOf(patient), { ...options, ...changed });
  const result = hasHistory && isValidAge(patient.age) ? predictWith({}) : undefined;

  function whyEmpty(): string {
    const lists = (changed: PredictOptions): boolean => predictWith(changed).predictions.length > 0;
    const switches: [PredictOptions, string][] = [
      [{ diseasesOnly: false }, "“Diseases only” hides all that is left."],
      [{ complications: false }, "Nothing that is left can arise as a complication."],
      [{ linkedOnly: false }, "No established link leads from this history to a disease that the patient lacks."],
      [{ rankBy: "probability" }, "Nothing is above its baseline for this history."],
      [{ diseasesOnly: false, complications: false, linkedOnly: false }, "The ticked boxes hide all that is left."],
    ];
    return (
      switches.find(([changed]) => lists(changed))?.[1] ??
      "The model knows no other disease that this patient could get."
    );
  }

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
          {notes.map((note) => (
            <p key={note} className={note.endsWith(OUTSIDE_POPULATION) ? "note warning" : "note"}>
              {note}
            </p>
          ))}
        </div>
        {predictions.length > 0 ? (
          <Predictions predictions={predictions} question={question} />
        ) : (
          <Empty title="Nothing to list">{whyEmpty()} That does not mean there is no risk.</Empty>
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
      <HistoryForm patient={patient} onChange={onChange} />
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
