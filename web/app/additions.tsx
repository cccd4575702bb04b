import type { ReactNode } from "react";
import { FILES } from "../../src/app/files.ts";
import { horizonsOf } from "../../src/prediction/periods.ts";
import type { PublicDisease, PublicLink } from "../../src/publish/public-model.ts";
import { describePeriod } from "../../src/support/duration.ts";
import { withCommas } from "../../src/support/wording.ts";
import { Button, Select } from "../parts/controls.tsx";
import { Card } from "../parts/layout.tsx";
import { type Additions, useExplorer } from "../shell/explorer.ts";
import { useKept } from "../shell/kept.ts";
import { Notices } from "./message.tsx";
import { Commands, SaveLink } from "./parts.tsx";
import { useApp } from "./server.ts";

const LENGTHS = [50, 200, 1000, 10_000];

function StudyButton({ link: { from, to, measure } }: { link: PublicLink }): ReactNode {
  const { isBusy, run } = useApp();
  // A study follows patients by their dates, as only a ratio of rates did.
  if (measure !== "rate") return undefined;
  return (
    <Button
      kind="quiet"
      label={`Run its study: ${to} after ${from}`}
      disabled={isBusy}
      onClick={() => run({ kind: "study", exposure: from, outcome: to })}
    >
      Run its study
    </Button>
  );
}

function Worklist({ disease: { code } }: { disease: PublicDisease }): ReactNode {
  const { isBusy, run } = useApp();
  const { predictor } = useExplorer().model;
  const [top, setTop] = useKept("worklist length", 200);
  const [horizon, setHorizon] = useKept("horizon", predictor.question.horizonDays);
  const periods = horizonsOf(predictor);
  if (!predictor.codes.includes(code)) return <p className="note">Too few patients got this disease for a worklist.</p>;
  return (
    <div className="card controls">
      <Select
        label="Patients most at risk"
        choices={LENGTHS.map((length) => [String(length), withCommas(length)])}
        value={String(top)}
        onChange={(length) => setTop(Number(length))}
      />
      {periods.length > 1 && (
        <Select
          label="Within"
          choices={periods.map((days) => [String(days), describePeriod(days)])}
          value={String(horizon)}
          onChange={(days) => setHorizon(Number(days))}
        />
      )}
      <Button
        disabled={isBusy}
        onClick={() => run({ kind: "worklist", code, top, horizon: periods.length > 1 ? horizon : undefined })}
      >
        Get its worklist
      </Button>
    </div>
  );
}

function Saving(): ReactNode {
  const { state, isBusy, run } = useApp();
  if (!state.model) return undefined;
  const actions = (
    <>
      <SaveLink result={state.model} file={FILES.model}>
        Save the model
      </SaveLink>
      <Button disabled={isBusy} onClick={() => run({ kind: "report" })}>
        Make the report
      </Button>
    </>
  );
  return (
    <Card
      title="Save and share"
      about="The model holds exact counts, and opens here again. The report is for sharing."
      actions={actions}
    >
      <Commands result={state.model} />
      {state.model.notices.length > 0 && (
        <details>
          <summary>Notes from the analysis</summary>
          <Notices notices={state.model.notices} />
        </details>
      )}
    </Card>
  );
}

export const ADDITIONS: Additions = {
  besideLink: (link) => <StudyButton link={link} />,
  besideDisease: (disease) => <Worklist disease={disease} />,
  belowModel: <Saving />,
};
