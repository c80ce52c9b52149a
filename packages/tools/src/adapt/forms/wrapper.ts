import { isObject } from "@mcp-schema/core/internal";
import { objectOf } from "../../schema/members.js";
import { ANY, type Context, type Form, memberFromModel, recordSchema, within } from "./form.js";

/** A value as the only property of an object, which tells it from another that is written alike. */
export function wrapperForm(key: string, inner: Form, context: Context): Form {
  const isWrapped = (written: unknown): written is Record<string, unknown> =>
    isObject(written) && Object.hasOwn(written, key);
  return {
    schema: recordSchema({ [key]: inner.schema }, context),
    isPlain: false,
    toModel: (value) => objectOf([[key, inner.toModel(value)]]),
    fromModel: (written) => (isWrapped(written) ? memberFromModel(inner, written, key) : written),
    locate: (written, member) =>
      isWrapped(written) ? within(key, inner.locate(written[key], member)) : ANY.locate(written, member),
  };
}
