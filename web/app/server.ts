import { createContext, use, useCallback, useEffect, useRef, useState } from "react";
import type { AppState, JobRequest, Result } from "../../src/app/state.ts";
import type { Progress } from "../../src/support/task.ts";

const MILLISECONDS_BETWEEN_LOOKS = 150;
const GONE = "The app has ended. Start it again with sequela open.";

/** Paths are relative to the page's own, which holds the secret. */
export async function ask<Answer>(path: string, method = "GET", sent?: unknown): Promise<Answer> {
  const response = await fetch(path, { method, body: JSON.stringify(sent) }).catch(() =>
    Promise.reject(new Error(GONE)),
  );
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const pathOf = ({ id }: Result, file: string): string => `results/${id}/${file}`;

export interface App {
  state: AppState;
  /** Why the last request was refused. */
  refusal?: string;
  /** Set while files are being copied. */
  upload?: Progress & { cancel(): void };
  isBusy: boolean;
  setUpload(upload: App["upload"]): void;
  /** Takes on the state that a request answers with, or shows why it failed. */
  act(request: Promise<AppState>): void;
  run(job: JobRequest): void;
}

/** Follows the server's state for as long as it has work running. */
export function useServer(initial: AppState): App {
  const [state, setState] = useState(initial);
  const [refusal, setRefusal] = useState<string>();
  const [upload, setUpload] = useState<App["upload"]>();
  const latest = useRef(0);
  const follow = useCallback((request: Promise<AppState>) => {
    const turn = ++latest.current;
    request.then(
      (answer) => turn === latest.current && setState(answer),
      (error: Error) => {
        setRefusal(error.message);
        // A new object, so that following goes on after a refusal.
        if (error.message !== GONE) setState((before) => ({ ...before }));
      },
    );
  }, []);
  useEffect(() => {
    if (!state.job || upload) return;
    const turn = latest.current;
    const timer = setTimeout(() => turn === latest.current && follow(ask("state")), MILLISECONDS_BETWEEN_LOOKS);
    return () => clearTimeout(timer);
  }, [state, upload, follow]);

  function act(request: Promise<AppState>): void {
    setRefusal(undefined);
    follow(request);
  }
  const run = (job: JobRequest): void => act(ask("jobs", "POST", job));
  return { state, refusal, upload, isBusy: Boolean(state.job || upload), setUpload, act, run };
}

export const AppContext = createContext<App | undefined>(undefined);

export const useApp = (): App => use(AppContext) as App;
