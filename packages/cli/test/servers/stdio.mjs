// Usage: stdio.mjs <version> [the overrides, as an expression]
import { serveLines } from "./lines.mjs";

serveLines(process.argv[2], process.argv[3] ?? "{}", { process, console });
