// The root `prepare` script runs after every install, but only an install from git needs its bundle.
// npm prepares that one in a clone where pnpm has never run; pnpm runs `prepack` instead.
import { existsSync } from "node:fs";

process.exitCode = existsSync("node_modules/.pnpm") ? 0 : 1;
