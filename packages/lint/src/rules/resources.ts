import { compileTemplate, UnusableSchemaError } from "@mcp-schema/tools";
import { schemeOf, uriProblem } from "@mcp-schema/tools/internal";
import { tryCompile } from "../embedded-schema.js";
import type { Fault, Field } from "../field.js";
import { type Check, each, type Rule } from "../rule.js";

const resourceContents = ["TextResourceContents", "BlobResourceContents"];

function notUri(field: Field): Fault | undefined {
  const problem = field.string === undefined ? undefined : uriProblem(field.string);
  return problem === undefined ? undefined : field.fault(`${field.shown} is not a URI: ${problem}`);
}

function template(key: string): Check {
  return (owner) => {
    const field = owner.get(key);
    if (field.value === "") return field.fault('"" is not a URI template: it is empty');
    const compiled = tryCompile(() => compileTemplate(field.string ?? ""));
    const fault = compiled instanceof UnusableSchemaError ? compiled.faults[0] : undefined;
    return fault?.kind === "invalid" && field.fault(`${field.shown} is not a URI template: ${fault.message}`);
  };
}

export const resourceRules: readonly Rule[] = [
  {
    id: "uri-well-formed",
    level: "must",
    summary: "Whatever the schema calls a URI has a scheme and follows RFC 3986.",
    source: "server/resources#custom-uri-schemes",
    on: {
      ...each(
        [
          ...["Resource", "ResourceLink", "Root", ...resourceContents],
          ...["ReadResourceRequestParams", "SubscribeRequestParams", "UnsubscribeRequestParams"],
          "ResourceUpdatedNotificationParams",
        ],
        (owner) => notUri(owner.get("uri")),
      ),
      SubscriptionFilter: (filter) => filter.get("resourceSubscriptions").items().map(notUri),
      ElicitRequestURLParams: (params) => notUri(params.get("url")),
      Implementation: (implementation) => notUri(implementation.get("websiteUrl")),
      // An icon without a scheme is left to icon-src-safe-scheme.
      Icon: (icon) => schemeOf(icon.get("src").string ?? "") !== undefined && notUri(icon.get("src")),
    },
  },
  {
    id: "uri-template-well-formed",
    level: "should",
    summary: "URI templates follow RFC 6570.",
    source: "server/resources#resource-templates",
    on: { ResourceTemplate: template("uriTemplate"), ResourceTemplateReference: template("uri") },
  },
  {
    id: "resource-text-xor-blob",
    level: "should",
    summary: "A resource's contents have only one of `text` and `blob`.",
    source: "server/resources#resource-contents",
    on: each(
      resourceContents,
      (contents) =>
        contents.has("text") &&
        contents.has("blob") &&
        contents.fault('this has both "text" and "blob"; use "blob" only for what is not text'),
    ),
  },
  {
    id: "resource-contents-not-empty",
    level: "should",
    summary: "`contents` has an item; a resource that does not exist is error -32602.",
    source: "server/resources#error-handling",
    needs: "partitionedErrorCodes",
    on: {
      ReadResourceResult: (result) => {
        const contents = result.get("contents");
        return (
          contents.isEmpty &&
          contents.fault(
            "an empty list does not tell an empty resource from a missing one; give an item with an empty text, or error -32602",
          )
        );
      },
    },
  },
  {
    id: "embedded-resource-needs-capability",
    level: "should",
    summary: "Embedding a resource goes with the `resources` capability.",
    source: "server/tools#embedded-resources",
    on: {
      EmbeddedResource: (block, { from, kind, needsInput }, { session }) =>
        from === "server" &&
        kind === "result" &&
        !needsInput &&
        session.capabilities.server?.has("resources") === false &&
        block.fault('the server embeds a resource without declaring "resources"; declare and serve that capability'),
    },
  },
  {
    id: "resource-update-needs-subscription",
    level: "should",
    summary: "`notifications/resources/updated` goes only to a client that is subscribed to something.",
    source: "schema#resourceupdatednotification",
    unless: "listenSubscriptions",
    on: {
      "notification notifications/resources/updated": (params, _, { coverage, session: { subscribed } }) =>
        coverage === "whole" &&
        subscribed.size === 0 &&
        !subscribed.forgot &&
        params.get("uri").fault('the client has no subscription; send updates only after "resources/subscribe"'),
    },
  },
  {
    id: "unsubscribe-follows-subscribe",
    level: "should",
    summary: "`resources/unsubscribe` undoes an earlier `resources/subscribe`.",
    source: "schema#unsubscriberequest",
    unless: "listenSubscriptions",
    on: {
      "request resources/unsubscribe": (params, _, { coverage, session: { subscribed } }) => {
        const uri = params.get("uri");
        const unknown = uri.string !== undefined && subscribed.get(uri.string) === undefined && !subscribed.forgot;
        return coverage === "whole" && unknown && uri.fault(`the client is not subscribed to ${uri.shown}`);
      },
    },
  },
  {
    id: "root-uri-file-scheme",
    level: "must",
    summary: "Roots are `file://` URIs.",
    source: "client/roots#root",
    on: {
      Root: (root) => {
        const uri = root.get("uri");
        return !/^file:\/\//i.test(uri.string ?? "file://") && uri.fault(`${uri.shown} does not start with "file://"`);
      },
    },
  },
];
