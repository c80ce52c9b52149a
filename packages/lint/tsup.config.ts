import { library } from "../../tsup.base.js";

export default library(["src/index.ts", "src/read.ts", "src/internal.ts"]);
