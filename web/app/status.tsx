import type { ReactNode } from "react";
import { Button } from "../parts/controls.tsx";
import { MessageText } from "./message.tsx";
import { ask, useApp } from "./server.ts";

/** The work that is running, or why it failed. It stays in sight in every view. */
export function Status(): ReactNode {
  const { state, refusal, upload, act } = useApp();
  const cancel = (): void => act(ask("cancel", "POST"));
  const work = upload ?? state.job;
  const problem = refusal ? [refusal] : state.failure;
  if (!work && !problem) return undefined;
  return (
    <div className="status">
      {problem && (
        <div className="note warning" role="alert">
          <p className="message">
            <MessageText message={problem} />
          </p>
          <Button onClick={work ? () => act(ask("state")) : cancel}>Close</Button>
        </div>
      )}
      {work && (
        <div>
          <span role="status">{work.stage}…</span>
          <progress aria-label="Progress" value={work.fraction} />
          <Button onClick={upload?.cancel ?? cancel}>Cancel</Button>
        </div>
      )}
    </div>
  );
}
