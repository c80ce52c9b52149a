import { layeredOn, library } from "../../tsup.base.js";

export default library(["src/index.ts", "src/http.ts"], layeredOn("./index.js"));
