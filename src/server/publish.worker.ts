import { parentPort, workerData } from "node:worker_threads";
import { loadModel } from "../model/file.ts";
import { publishModel } from "../publish/publish.ts";

parentPort?.postMessage(publishModel(await loadModel(workerData)));
