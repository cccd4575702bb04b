import type { ReactNode } from "react";
import type { Inspection } from "../../src/api/inspect.ts";
import { FILES } from "../../src/app/files.ts";
import type { AppState, Reading, Result } from "../../src/app/state.ts";
import { describeCoding } from "../../src/codes/vocabulary.ts";
import { firstFew, withCommas } from "../../src/support/wording.ts";
import { Button, Check, Select } from "../parts/controls.tsx";
import { titleOf } from "../parts/format.ts";
import { Card, Facts, Figures } from "../parts/layout.tsx";
import { useKept } from "../shell/kept.ts";
import { Columns } from "./columns.tsx";
import { MessageText, Notices, useChoosing } from "./message.tsx";
import { Commands, FileButton, SaveLink } from "./parts.tsx";
import { ask, useApp } from "./server.ts";
import { OPTIONS, OTHER_LABELS } from "./settings.ts";
import { chosenFiles, upload } from "./upload.ts";

function Drop(): ReactNode {
  const { state, act, setUpload } = useApp();
  const take = (files: FileList): void => act(upload(chosenFiles(files), setUpload));
  const hasRecords = state.inputs.length > 0;
  return (
    <div className={hasRecords ? "drop" : "drop first"}>
      <div>
        <h1>{hasRecords ? firstFew(state.inputs, 4) : "Drop your diagnosis records here"}</h1>
        <p className="about">
          {hasRecords
            ? "Drop other records or a saved model anywhere on this page."
            : "Files, a workbook or a folder, as your hospital exports them; or a saved model. Nothing leaves this computer."}
        </p>
      </div>
      <div className="actions">
        <FileButton label="Choose files" takes="files" onChoose={take} />
        <FileButton label="Choose a folder" takes="folder" onChoose={take} />
        <Button onClick={() => act(ask("demo", "POST"))}>Try the demo</Button>
      </div>
    </div>
  );
}

function Summary({ inspection }: { inspection: Inspection }): ReactNode {
  const { patients, visits, rows, codes, excluded, period, ages, sexes, commonest } = inspection;
  const leftOut = Object.entries(excluded).map(([reason, count]) => `${reason} (${withCommas(count)})`);
  const figures = { Patients: patients, Visits: visits, Diagnoses: rows, "Distinct codes": codes };
  return (
    <>
      <Figures
        figures={Object.fromEntries(Object.entries(figures).map(([label, count]) => [label, withCommas(count)]))}
      />
      <Facts
        facts={{
          Format: inspection.format,
          Codes: describeCoding({ system: inspection.codeSystem, group: inspection.group }),
          Period: period?.join(" to "),
          Ages: ages?.join(" to "),
          Sexes:
            sexes &&
            Object.entries(sexes)
              .map(([sex, count]) => `${withCommas(count)} ${sex}`)
              .join(", "),
          Commonest: commonest.map(titleOf).join("; "),
          "Rows left out": leftOut.join("; ") || "None",
        }}
      />
    </>
  );
}

function Options({ reading }: { reading: Reading }): ReactNode {
  const { settings } = useApp().state;
  const choose = useChoosing();
  const [offered, setOffered] = useKept<string[]>("tables on offer", []);
  const asked = (settings.table as string[] | undefined) ?? [];
  const names = asked.length > 0 ? [...new Set([...offered, ...asked])] : reading.tables.map(({ name }) => name);
  function chooseTable(name: string, isWanted: boolean): void {
    setOffered(names);
    const table = isWanted ? [...asked, name] : asked.filter((each) => each !== name);
    choose({ table: table.length > 0 ? table : undefined });
  }
  return (
    <details>
      <summary>More settings</summary>
      <div className="controls">
        {Object.entries(OPTIONS).map(([key, [label, values]]) => (
          <Select
            key={key}
            label={label}
            choices={[["", "true" in values ? "No" : "Automatic"], ...Object.entries(values)]}
            value={String(settings[key] || "")}
            onChange={(value) => choose({ [key]: value === "true" || value || undefined })}
          />
        ))}
      </div>
      {names.length > 1 && (
        <fieldset>
          <legend>{OTHER_LABELS.table}, if not those that Sequela chooses</legend>
          {names.map((name) => (
            <Check
              key={name}
              label={name}
              checked={asked.includes(name)}
              onChange={(isWanted) => chooseTable(name, isWanted)}
            />
          ))}
        </fieldset>
      )}
    </details>
  );
}

async function withSettingsOf(file: File): Promise<AppState> {
  const settings = await new Response(file)
    .json()
    .catch(() => Promise.reject(new Error(`${file.name} is not a file of settings.`)));
  return ask("settings", "POST", settings);
}

function HowItWasRead({ result, reading }: { result: Result; reading: Reading }): ReactNode {
  const { state, act } = useApp();
  const actions = (
    <>
      <SaveLink result={result} file={FILES.settings}>
        Save these settings
      </SaveLink>
      <FileButton label="Use saved settings" takes="settings" onChoose={([file]) => act(withSettingsOf(file))} />
      {Object.keys(state.settings).length > 0 && (
        <Button onClick={() => act(ask("settings", "POST", {}))}>Undo my choices</Button>
      )}
    </>
  );
  return (
    <Card
      title="How it was read"
      about="If a column is read as the wrong thing, choose the right one."
      actions={actions}
    >
      <Columns tables={reading.tables} isSettled={Boolean(reading.inspection)} />
      <Options reading={reading} />
      <Commands result={result} />
    </Card>
  );
}

function Run({ inspection, notices }: { inspection: Inspection; notices: Result["notices"] }): ReactNode {
  const { state, isBusy, run } = useApp();
  const [evaluate, setEvaluate] = useKept("evaluate", true);
  const actions = (
    <>
      <Check label="Also test its accuracy" checked={evaluate} onChange={setEvaluate} />
      <Button kind="primary" disabled={isBusy || inspection.rows === 0} onClick={() => run({ kind: "fit", evaluate })}>
        Run the analysis
      </Button>
    </>
  );
  return (
    <Card title="What is in it" about={state.model && "Running replaces the model that is open."} actions={actions}>
      <Summary inspection={inspection} />
      <Notices notices={notices} />
    </Card>
  );
}

export function RecordsView(): ReactNode {
  const { state, isBusy, act, run } = useApp();
  const { inspected, inputs, isSynthetic } = state;
  const reading = inspected?.reading;
  return (
    <>
      <Drop />
      {inputs.length > 0 && !isBusy && !reading?.inspection && !reading?.question && (
        <Button onClick={() => (isSynthetic && !reading ? act(ask("demo", "POST")) : run({ kind: "inspect" }))}>
          Read the records
        </Button>
      )}
      {reading?.question && (
        <Card title="Before these records can be read">
          <p className="note warning message" role="alert">
            <MessageText message={reading.question} />
          </p>
        </Card>
      )}
      {inspected && reading?.inspection && <Run inspection={reading.inspection} notices={inspected.notices} />}
      {inspected && reading && <HowItWasRead result={inspected} reading={reading} />}
    </>
  );
}
