import { schemeOf } from "@mcp-schema/tools/internal";
import type { Fault, Field } from "../field.js";
import { each, type Rule } from "../rule.js";
import { base64Problem } from "../syntax/text.js";
import { isIso8601 } from "../syntax/time.js";

function notBase64(field: Field): Fault | undefined {
  const problem = base64Problem(field.string ?? "");
  return problem === undefined ? undefined : field.fault(`this is not base64: ${problem}`);
}

export const contentRules: readonly Rule[] = [
  {
    id: "binary-data-base64",
    level: "must",
    summary: "`data` and `blob` are padded base64 in the standard alphabet, on one line.",
    source: "server/resources#security-considerations",
    on: {
      ...each(["ImageContent", "AudioContent"], (content) => {
        const data = content.get("data");
        // An empty blob is an empty file, but there is no empty image or sound.
        return data.value === "" ? data.fault('"data" is empty') : notBase64(data);
      }),
      BlobResourceContents: (contents) => notBase64(contents.get("blob")),
    },
  },
  {
    id: "content-type-in-version",
    level: "should",
    summary: "A block's type exists in the version spoken: `audio` from 2025-03-26, `resource_link` from 2025-06-18.",
    source: "basic/lifecycle#operation",
    needs: "handshake",
    on: each(["AudioContent", "ResourceLink"], (block, { older }) => {
      const type = block.get("type");
      const advice = "send it as text or as an embedded resource";
      return (
        older?.lacksContent.includes(type.string ?? "") &&
        type.fault(`this connection's version has no ${type.shown}, so its peer may refuse the message; ${advice}`)
      );
    }),
  },
  {
    id: "last-modified-format",
    level: "should",
    summary: "`lastModified` is written in ISO 8601.",
    source: "server/resources#annotations",
    on: {
      Annotations: (annotations) => {
        const time = annotations.get("lastModified");
        return time.string !== undefined && !isIso8601(time.string) && time.fault(`${time.shown} is not ISO 8601`);
      },
    },
  },
  {
    id: "icon-src-safe-scheme",
    level: "must",
    summary: "An icon's `src` is an `https:`, `http:` or `data:` URI.",
    source: "basic/index#icons",
    on: {
      Icon: (icon) => {
        const src = icon.get("src");
        const unsafe = src.string !== undefined && !["https", "http", "data"].includes(schemeOf(src.string) ?? "");
        return unsafe && src.fault(`clients must reject ${src.shown}; use an https or data URI`);
      },
    },
  },
  {
    id: "icon-src-https",
    level: "should",
    summary: "Icons avoid `http:`, which clients are told to refuse.",
    source: "basic/index#icons",
    on: {
      Icon: (icon) => {
        const src = icon.get("src");
        return schemeOf(src.string ?? "") === "http" && src.fault(`${src.shown} does not use https`);
      },
    },
  },
  {
    id: "icon-size-format",
    level: "should",
    summary: "Each of an icon's `sizes` looks like `48x48`, or is `any`.",
    source: "schema#icon",
    on: {
      Icon: (icon) =>
        icon
          .get("sizes")
          .items()
          .filter((size) => !/^(?:\d+x\d+|any)$/i.test(size.string ?? "any"))
          .map((size) => size.fault(`${size.shown} is neither a size like "48x48" nor "any"`)),
    },
  },
];
