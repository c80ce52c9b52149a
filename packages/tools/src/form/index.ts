export { checkForm, type FormFinding } from "./check-form.js";
export { type CompiledForm, compileForm, type FormAnswer } from "./compile-form.js";
export { type DefinedForm, defineForm } from "./define-form.js";
export type { FormField, FormOption, RequestedSchema } from "./field.js";
