import { layeredOn, library } from "../../tsup.base.js";

export default library(["src/index.ts", "src/codegen.ts", "src/http.ts", "src/internal.ts"], layeredOn("./codegen.js"));
