import { library } from "../../tsup.base.js";

// Entries only so that the output is split there. A bundler drops a file that is unused, even one that runs code when
// it loads, as the pattern parser and the tables of keywords and hosts do.
const SPLIT_AT = ["src/pattern/syntax.ts", "src/compile-tool.ts", "src/adapt/index.ts"];

export default library(["src/index.ts", "src/internal.ts", ...SPLIT_AT]);
