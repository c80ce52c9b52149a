import { library } from "../../tsup.base.js";

// Nothing imports syntax.ts as an entry. In a file of its own, a bundler can drop it with regexpp, which has side effects.
export default library(["src/index.ts", "src/pattern/syntax.ts"]);
