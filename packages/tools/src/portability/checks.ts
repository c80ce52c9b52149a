export * from "./reference-checks.js";
export * from "./schema-checks.js";
export * from "./size-checks.js";
export * from "./text-checks.js";
