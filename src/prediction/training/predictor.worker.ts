import { parentPort, workerData } from "node:worker_threads";
import { trainMember } from "./schedule.ts";

parentPort?.postMessage(await trainMember(workerData.training, workerData.member, {}));
