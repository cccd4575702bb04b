/** What jobs write, each into a folder of its own. The user's copy gets the same name. */
export const FILES = {
  settings: "settings.json",
  model: "model.sequela",
  explorer: "explorer.bin",
  report: "report.html",
  studyPage: "study.html",
  exactStudy: "exact-study.html",
  studyFigures: "study.json",
  studyRows: "study-rows.csv",
  worklist: "worklist.csv",
  worklistWorkbook: "worklist.xlsx",
};
