import { type ReactNode, useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { FILES } from "../../src/app/files.ts";
import type { AppState, Result } from "../../src/app/state.ts";
import { Empty } from "../parts/layout.tsx";
import { AdditionsContext, type Explorer, ExplorerContext, explorerOf } from "../shell/explorer.ts";
import { kept } from "../shell/kept.ts";
import { EXPLORER_VIEWS, Shell } from "../shell/shell.tsx";
import { ADDITIONS } from "./additions.tsx";
import { RecordsView } from "./records-view.tsx";
import { ResultsView } from "./results-view.tsx";
import { type App, AppContext, ask, pathOf, useServer } from "./server.ts";
import { Status } from "./status.tsx";
import { droppedFiles, upload } from "./upload.ts";
import "../styles/index.css";
import "../styles/app.css";

const explorerFor = async (model: Result): Promise<Explorer> =>
  explorerOf(await (await fetch(pathOf(model, FILES.explorer))).blob());

/** Files can be dropped anywhere, since a browser would otherwise leave the page to show them. */
function useDropping({ act, setUpload }: App): void {
  useEffect(() => {
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      location.hash = "data";
      act(upload(droppedFiles(event.dataTransfer), setUpload));
    };
  });
}

function Main({ initial, opened }: { initial: AppState; opened?: Explorer }): ReactNode {
  const app = useServer(initial);
  const { model, results } = app.state;
  const [shown, setShown] = useState({ id: initial.model?.id, explorer: opened });
  const seen = useRef({ model: initial.model?.id, result: initial.results.at(-1)?.id });
  useDropping(app);
  useEffect(() => {
    const result = results.at(-1)?.id;
    if (result !== seen.current.result) location.hash = `results?id=${result}`;
    if (model && model.id !== seen.current.model) {
      explorerFor(model).then(
        (explorer) => {
          // Another model may not predict the period that was chosen.
          delete kept.values.horizon;
          history.pushState(null, "", "#network");
          setShown({ id: model.id, explorer });
          scrollTo(0, 0);
        },
        (error) => app.act(Promise.reject(error)),
      );
    }
    seen.current = { model: model?.id, result };
  });
  const views = { data: <RecordsView />, ...(shown.explorer && { ...EXPLORER_VIEWS, results: <ResultsView /> }) };
  return (
    <AppContext value={app}>
      <ExplorerContext value={shown.explorer}>
        <AdditionsContext value={ADDITIONS}>
          <Shell key={shown.id} views={views}>
            <Status />
          </Shell>
        </AdditionsContext>
      </ExplorerContext>
    </AppContext>
  );
}

async function start(): Promise<ReactNode> {
  const [state, values] = await Promise.all([ask<AppState>("state"), ask<typeof kept.values>("kept")]);
  kept.values = values;
  let saving: Promise<unknown> = Promise.resolve();
  kept.onChange = () => {
    // One after another, so that the last change is the one that stays.
    saving = saving.then(() => ask("kept", "PUT", kept.values)).catch(() => {});
  };
  return <Main initial={state} opened={state.model && (await explorerFor(state.model))} />;
}

const root = createRoot(document.getElementById("app") as HTMLElement);
start().then(
  (main) => root.render(main),
  ({ message }: Error) =>
    root.render(
      <main role="alert">
        <Empty title="The app cannot be shown">{message}</Empty>
      </main>,
    ),
);
