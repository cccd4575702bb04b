import { type ReactNode, useState } from "react";
import type { Result } from "../../src/app/state.ts";
import { Button } from "../parts/controls.tsx";
import { pathOf } from "./server.ts";

export function SaveLink({ result, file, children }: { result: Result; file: string; children: ReactNode }): ReactNode {
  return (
    result.files.includes(file) && (
      <a className="button" href={pathOf(result, file)} download={file}>
        {children}
      </a>
    )
  );
}

interface FileButtonProps {
  label: string;
  takes: "files" | "folder" | "settings";
  onChoose(files: FileList): void;
}

export function FileButton({ label, takes, onChoose }: FileButtonProps): ReactNode {
  const kind = { files: { multiple: true }, folder: { webkitdirectory: "" }, settings: { accept: ".json" } }[takes];
  return (
    <label className="button">
      {label}
      <input
        type="file"
        className="unseen"
        {...kind}
        onChange={({ target }) => {
          if (target.files?.length) onChoose(target.files);
          // The same file may be chosen again, once it is corrected.
          target.value = "";
        }}
      />
    </label>
  );
}

export function Commands({ result: { commands } }: { result: Result }): ReactNode {
  const [copied, setCopied] = useState<string>();
  const text = commands.join("\n");
  return (
    commands.length > 0 && (
      <div className="command">
        <div>
          <small>To repeat this in a terminal, in the folder that holds these files:</small>
          <pre>{text}</pre>
        </div>
        <Button onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}>
          {copied === text ? "Copied" : "Copy"}
        </Button>
      </div>
    )
  );
}
