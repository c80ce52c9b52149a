import { planExercise, probeEndpoint } from "@mcp-schema/lint/internal";
import { expect, test } from "vitest";

const tool = (name, more = {}) => ({
  name,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint: true },
  ...more,
});
const plan = (lists) => planExercise(new Map(Object.entries(lists)));

test("a tool is not called if a namesake may write, if its hint is no boolean, or if it needs a task", () => {
  const tools = [
    tool("twice"),
    tool("twice", { annotations: {} }),
    tool("text", { annotations: { readOnlyHint: "true" } }),
    tool("task", { execution: { taskSupport: "required" } }),
    null,
    tool("fine"),
  ];
  expect(plan({ tools }).steps.map(({ params }) => params.name)).toEqual(["fine", "mcp-schema-no-such-tool"]);
});

test("no address on the web is made up, nothing large is read, and a URI that fits a template is not unknown", () => {
  const resourceTemplates = ["https://{host}/", "{broken", "{+anything}"].map((uriTemplate) => ({ uriTemplate }));
  expect(plan({ resources: [{ uri: "a:film", size: 2 ** 30 }], resourceTemplates })).toEqual({
    steps: [],
    notTried: ["1 resource too large or without a URI", "3 resource templates for which no URI was made up"],
  });
});

test("away from loopback, a foreign Origin that is served is a warning, and no other Host is named", async () => {
  const sent = [];
  const facts = { revision: "2025-11-25", url: new URL("https://a.example/mcp"), isLoopback: false, headers: {} };
  const { findings } = await probeEndpoint(facts, async ({ method, headers }) => {
    sent.push(...Object.keys(headers));
    return { status: method === "GET" ? 405 : 200, headers: {}, text: "", message: undefined };
  });
  expect(findings).toMatchObject([{ rule: "http-origin-refused", level: "should" }]);
  expect(sent).not.toContain("Host");
});
