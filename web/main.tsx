import { createRoot } from "react-dom/client";
import { Empty } from "./parts/layout.tsx";
import { ExplorerContext, explorerOf } from "./shell/explorer.ts";
import { EXPLORER_VIEWS, Shell } from "./shell/shell.tsx";
import "./styles/index.css";

async function embeddedData(): Promise<Blob> {
  const text = atob(document.getElementById("model")?.textContent ?? "");
  const zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) zipped[i] = text.charCodeAt(i);
  return new Blob([zipped]);
}

const root = createRoot(document.getElementById("explorer") as HTMLElement);
embeddedData()
  .then(explorerOf)
  .then(
    (explorer) =>
      root.render(
        <ExplorerContext value={explorer}>
          <Shell views={EXPLORER_VIEWS} />
        </ExplorerContext>,
      ),
    () =>
      root.render(
        <main role="alert">
          <Empty title="This report cannot be opened">
            The file is damaged, or this browser is from before 2024. Ask for a new copy, or try another browser.
          </Empty>
        </main>,
      ),
  );
