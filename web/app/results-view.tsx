import type { ReactNode } from "react";
import { FILES } from "../../src/app/files.ts";
import { PATIENTS_SHOWN, type Result, type StudyRequest } from "../../src/app/state.ts";
import { formatChance } from "../../src/prediction/wording.ts";
import { withCommas } from "../../src/support/wording.ts";
import { Select } from "../parts/controls.tsx";
import { Card, Empty, Scroller } from "../parts/layout.tsx";
import { useAddress } from "../shell/address.ts";
import { Notices } from "./message.tsx";
import { Commands, SaveLink } from "./parts.tsx";
import { pathOf, useApp } from "./server.ts";

const SAVED: Record<string, string> = {
  [FILES.report]: "Save the report",
  [FILES.studyPage]: "Save a page to share",
  [FILES.studyFigures]: "Save exact figures (JSON)",
  [FILES.studyRows]: "Save the analysed rows",
  [FILES.worklistWorkbook]: "Save as a workbook",
  [FILES.worklist]: "Save as CSV",
};
const ABOUT: Record<string, string> = {
  report:
    "One file that opens in any browser. Its counts are rounded, and what rests on under 11 patients is left out.",
  study: "Only the page to share is rounded for privacy.",
  worklist: "The living patients who have not had it, from the most at risk down. The list names patients.",
};

/** As tall as its page, so that there is one scroll bar. */
function fitToContent(frame: HTMLIFrameElement): void {
  const page = frame.contentDocument?.documentElement;
  if (page) new ResizeObserver(() => frame.style.setProperty("height", `${page.offsetHeight}px`)).observe(page);
}

function Study({ result, request }: { result: Result; request: StudyRequest }): ReactNode {
  const { run } = useApp();
  return (
    <>
      <div className="controls">
        <Select
          label="Follow patients for"
          choices={[
            ["30d", "30 days"],
            ["1y", "1 year"],
            ["2y", "2 years"],
            ["", "5 years"],
            ["10y", "10 years"],
          ]}
          value={request.within ?? ""}
          onChange={(within) => run({ ...request, within: within || undefined })}
        />
        <Select
          label="Washout before entry"
          choices={[
            ["", "None"],
            ["180d", "180 days"],
            ["1y", "1 year"],
            ["2y", "2 years"],
          ]}
          value={request.washout ?? ""}
          onChange={(washout) => run({ ...request, washout: washout || undefined })}
        />
      </div>
      <iframe
        title={result.title}
        src={pathOf(result, FILES.exactStudy)}
        sandbox="allow-same-origin allow-downloads"
        onLoad={({ currentTarget }) => fitToContent(currentTarget)}
      />
    </>
  );
}

function Patients({ patients, top }: { patients: NonNullable<Result["patients"]>; top: number }): ReactNode {
  if (patients.length === 0)
    return <Empty title="Nobody to list">Every living patient has had it, or cannot get it.</Empty>;
  return (
    <Scroller>
      <table className="text-table">
        {patients.length < top && patients.length >= PATIENTS_SHOWN && (
          <caption>These are the first {withCommas(patients.length)}. The saved list holds all.</caption>
        )}
        <thead>
          <tr>
            {["Patient", "Chance", "Usual at that age and sex", "Main reasons, and how they multiply the odds"].map(
              (heading) => (
                <th key={heading}>{heading}</th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {patients.map(({ id, probability, baseline, reasons }) => (
            <tr key={id}>
              <th scope="row">{id}</th>
              <td>
                <b>{formatChance(probability)}</b>
              </td>
              <td>{formatChance(baseline)}</td>
              <td>{reasons}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function ResultsView(): ReactNode {
  const { results } = useApp().state;
  const { settings, change } = useAddress();
  const result = results.find(({ id }) => String(id) === settings.id) ?? results.at(-1);
  if (!result) {
    return (
      <Empty title="No study, worklist or report yet">
        Run a study from any link under Disease or Network, get a worklist on a disease’s page, or make the report under
        Model.
      </Empty>
    );
  }
  const { request, title, patients, notices } = result;
  const saving = Object.entries(SAVED).map(([file, label]) => (
    <SaveLink key={file} result={result} file={file}>
      {label}
    </SaveLink>
  ));
  return (
    <>
      <div className="view-head">
        <h1>Your results</h1>
        <Select
          isInline
          label="Result to show"
          choices={results.map((each, place) => [String(each.id), `${place + 1}. ${each.title}`])}
          value={String(result.id)}
          onChange={(id) => change({ id })}
        />
      </div>
      <Card key={result.id} title={title} about={ABOUT[request.kind]} actions={saving}>
        <Commands result={result} />
        <Notices notices={notices} />
        {request.kind === "study" && <Study result={result} request={request} />}
        {request.kind === "worklist" && patients && <Patients patients={patients} top={request.top} />}
      </Card>
    </>
  );
}
