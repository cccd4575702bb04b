import type { AppState } from "../../src/app/state.ts";
import { type App, ask } from "./server.ts";

export interface Dropped {
  /** With its folders, where a folder was dropped. */
  path: string;
  file: File;
}

async function filesIn(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Dropped[] = [];
  // A folder gives its entries a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const each of entries) files.push(...(await filesIn(each)));
  }
}

export const chosenFiles = (files: FileList | null): Dropped[] =>
  Array.from(files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));

export async function droppedFiles({ items, files }: DataTransfer): Promise<Dropped[]> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some(({ isDirectory }) => isDirectory)
    ? (await Promise.all(entries.map(filesIn))).flat()
    : chosenFiles(files);
}

/** Not `fetch`, which tells nothing of an upload's progress. The browser streams the file from its disk. */
function send(
  id: number,
  { path, file }: Dropped,
  signal: AbortSignal,
  onSent: (bytes: number) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `drops/${id}?${new URLSearchParams({ path })}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => onSent(loaded);
    request.onloadend = () =>
      request.status === 200 || signal.aborted
        ? resolve()
        : reject(
            new Error(
              request.response?.error ?? `${path} could not be copied. Is it open elsewhere, or the disk full?`,
            ),
          );
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

/** Copies the files to the app's private folder, and has them read. */
export async function upload(dropped: Promise<Dropped[]> | Dropped[], setUpload: App["setUpload"]): Promise<AppState> {
  const files = await dropped;
  const stop = new AbortController();
  const total = files.reduce((sum, { file }) => sum + file.size, 0) || 1;
  let done = 0;
  const tell = (bytes: number): void =>
    setUpload({ stage: "Copying", fraction: (done + bytes) / total, cancel: () => stop.abort() });
  try {
    tell(0);
    const { id } = await ask<{ id: number }>("drops", "POST");
    for (const each of files) {
      if (!stop.signal.aborted) await send(id, each, stop.signal, tell);
      done += each.file.size;
    }
    return await (stop.signal.aborted ? ask("state") : ask(`drops/${id}`, "POST"));
  } finally {
    setUpload(undefined);
  }
}
