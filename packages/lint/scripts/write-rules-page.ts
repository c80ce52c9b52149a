import { writeFileSync } from "node:fs";
import { rulesPage, rulesPagePath } from "./rules-page.js";

writeFileSync(rulesPagePath, rulesPage());
