import { expect, test } from "vitest";
import { NEW, OLD, run } from "./helpers.js";

const diff = (...args: string[]) => JSON.parse(run(["diff", ...args, "--format", "json"]).stdout);
const byName = (changes) => Object.fromEntries(changes.map((change) => [change.name, change]));

test("methods, definitions and fields are added, removed and changed", () => {
  const { methods, definitions } = diff(OLD, NEW);
  expect(byName(methods)).toMatchObject({
    "server/discover": { change: "added" },
    initialize: { change: "removed" },
    "roots/list": { change: "changed", after: expect.stringContaining("embedded") },
  });
  const named = byName(definitions);
  expect(named).toMatchObject({ DiscoverResult: { change: "added" }, Task: { change: "removed" } });
  expect(named).not.toHaveProperty("Role");
  expect(byName(named.CallToolResult.fields)).toMatchObject({
    resultType: { change: "added", after: "required string" },
    structuredContent: { change: "changed", before: "optional object", after: "optional any" },
  });
  expect(byName(named.CancelledNotificationParams.fields).requestId).toMatchObject({
    before: "optional RequestId",
    after: "required RequestId",
  });
  expect(byName(named.CompleteResult.fields)["completion.values"].after).toBe("required string[..100]");
  expect(byName(named.ClientRequest.fields)["| PingRequest"].change).toBe("removed");
  const count = (kind) => definitions.filter(({ change }) => change === kind).length;
  expect(count("added") - count("removed")).toBe(155 - 145);
});

test("the other order mirrors it", () => {
  const mirror = { added: "removed", removed: "added", changed: "changed" };
  const flip = ({ name, change, before, after, fields }) => ({
    name,
    change: mirror[change],
    before: after,
    after: before,
    fields: fields?.map(flip),
  });
  expect(diff(NEW, OLD).definitions).toEqual(diff(OLD, NEW).definitions.map(flip));
});

test("one definition brings the changes in what it uses, and no others", () => {
  const { status, stdout } = run(["diff", OLD, NEW, "CallToolRequest"]);
  expect(stdout).toMatch(/~ CallToolRequestParams\n(.*\n)* +- task: optional TaskMetadata/);
  expect(stdout).not.toMatch(/ListToolsResult|Methods/);
  expect(status).toBe(0);
});

test("a definition of one revision alone lists its fields", () => {
  expect(run(["diff", OLD, NEW, "DiscoverResult"]).stdout).toContain("+ supportedVersions: required string[]");
});

test("no difference is said", () => {
  expect(run(["diff", NEW, NEW]).stdout).toBe(`No differences between ${NEW} and ${NEW}\n`);
});
