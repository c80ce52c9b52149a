export * from "./adapt/index.js";
export { type Checked, compileTool, type ToolContract } from "./compile-tool.js";
export {
  type DefinedTool,
  defineTool,
  type ObjectSchema,
  type ToolDefinition,
  type ToolFields,
} from "./define-tool.js";
export { diffTools, type ToolChange, type Verdict, type Witness } from "./diff/index.js";
export { type SchemaFault, UnusableSchemaError } from "./errors.js";
export * from "./form/index.js";
export { checkPortability, type PortabilityFinding, type PortabilityOptions } from "./portability/check-portability.js";
export { type Host, hosts } from "./portability/limits.js";
export * from "./prompt.js";
export { isKnownFormat } from "./schema/formats.js";
export {
  type CompiledSchema,
  type CompileOptions,
  compileSchema,
  type SchemaCheck,
  type Unchecked,
} from "./schema/validator.js";
export { createJsonSchemaValidator, type JsonSchemaValidation, type JsonSchemaValidator } from "./sdk-validator.js";
export type { StandardJsonSchema } from "./standard-schema.js";
export * from "./template/index.js";
export type { ToolLike, ToolList } from "./tool.js";
export { type ToolError, type ToolResult, toolError } from "./tool-result.js";
