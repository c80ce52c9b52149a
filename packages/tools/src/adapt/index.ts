export type { Repair, Repaired } from "../repair/repair.js";
export { type AdaptedTools, type AdaptOptions, adaptTools, type ToolCall } from "./adapt-tools.js";
export type { AdaptChange } from "./change.js";
export type {
  AdaptedTool,
  AnthropicDeclaration,
  BedrockDeclaration,
  GeminiDeclaration,
  MoonshotDeclaration,
  OpenAiDeclaration,
} from "./declarations.js";
