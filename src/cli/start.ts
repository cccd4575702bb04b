#!/usr/bin/env node
import { createRequire, enableCompileCache } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";

// The cache holds compiled code only, and serves only what is loaded after it is turned on.
enableCompileCache(join(homedir(), ".cache", "sequela", "compiled"));
createRequire(import.meta.url)("./main.cjs");
