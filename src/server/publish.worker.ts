import { parentPort, workerData } from "node:worker_threads";
import { loadModel } from "../model/file.ts";
import { publishModel } from "../publish/publish.ts";
import { withTerms } from "../publish/search/terms.ts";

parentPort?.postMessage(withTerms(publishModel(await loadModel(workerData))));
