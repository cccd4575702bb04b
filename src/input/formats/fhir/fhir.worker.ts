import { parentPort } from "node:worker_threads";
import type { Piece } from "../json/pieces.ts";
import { extractResources } from "./extract.ts";

parentPort?.on("message", (piece: Piece) => parentPort?.postMessage(extractResources(piece)));
