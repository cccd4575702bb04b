import { createRoot } from "react-dom/client";
import { receiveTables } from "../src/codes/shipped-tables.ts";
import { unpack } from "../src/model/pack.ts";
import type { PublicModel } from "../src/publish/public-model.ts";
import type { PageData } from "../src/publish/report.ts";
import { Empty } from "./parts/layout.tsx";
import { App } from "./shell/app.tsx";
import { ExplorerContext, explorerOf } from "./shell/explorer.ts";
import "./styles/index.css";

async function embeddedModel(): Promise<PublicModel> {
  const text = atob(document.getElementById("model")?.textContent ?? "");
  const zipped = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) zipped[i] = text.charCodeAt(i);
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { tables, ...model } = unpack(new Uint8Array(await new Response(stream).arrayBuffer())) as PageData;
  receiveTables(tables);
  return model;
}

const root = createRoot(document.getElementById("explorer") as HTMLElement);
embeddedModel()
  .then(explorerOf)
  .then(
    (explorer) =>
      root.render(
        <ExplorerContext value={explorer}>
          <App />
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
