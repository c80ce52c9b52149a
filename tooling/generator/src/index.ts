export { generate, verify } from "./generate.js";
export { importModel, writeModel } from "./import/index.js";
export type { Model } from "./model.js";
