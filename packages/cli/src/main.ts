#!/usr/bin/env node
import { parentPort, workerData } from "node:worker_threads";
import { run } from "./program.js";
import { inspect } from "./tap/inspector.js";

// `tap` loads this same module as its checking thread, so the program stays one file however it is bundled.
if (parentPort) inspect(parentPort, workerData);
else process.exitCode = await run(process.argv.slice(2), new URL(import.meta.url));
