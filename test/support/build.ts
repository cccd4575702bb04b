import { execFileSync } from "node:child_process";

/** The command and the worker threads run from `dist/`, so every run of the tests builds it first. */
export default function setup(project) {
  const build = () => void execFileSync(process.execPath, ["scripts/build.ts"], { stdio: "inherit" });
  build();
  project.onTestsRerun(build);
}
