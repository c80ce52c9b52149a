import { layeredOn, library } from "../../tsup.base.js";

export default library(["src/index.ts", "src/codegen.ts"], layeredOn("./codegen.js"));
