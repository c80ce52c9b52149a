#!/usr/bin/env node
import { run } from "./program.js";
import { SETUP_VARIABLE } from "./tap/setup.js";

// `tap` runs this same module as its checking process, so it has one entry however it is bundled.
const setup = process.env[SETUP_VARIABLE];
if (setup) await (await import("./tap/checking-process.js")).checkTranscript(JSON.parse(setup), process);
else process.exitCode = await run(process.argv.slice(2), process, new URL(import.meta.url));
