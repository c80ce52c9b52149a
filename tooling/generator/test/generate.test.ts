import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { generate, verify, writeModel } from "../src/index.js";
import { replace } from "../src/output.js";
import { addRevision, filesIn, object, ref, repository, scratchRoot } from "./scratch.js";

const string = { type: "string" };
const jsonrpc = { const: "2.0" };
const id = { type: ["string", "integer"] };
const awkward = 'a"b\n*/ `c`';

const KILN = {
  ClientRequest: object({ id, jsonrpc, method: { const: "kiln/fire" }, params: ref("Shelf") }),
  FireRequest: object({ id, jsonrpc, method: { const: "kiln/fire" }, params: ref("Shelf") }),
  FireResult: object({ glaze: ref("Glaze") }, { [awkward]: { const: awkward } }),
  Glaze: { type: "string", enum: ["matte", "high_gloss"] },
  Shelf: object({ cone: { type: "integer", minimum: 1 } }, { above: { type: "array", items: ref("Shelf") } }),
  Spare: object({ weight: { type: ["number", "null"] } }),
  Result: object({}, { _meta: { type: "object" } }),
  JSONRPCRequest: object({ id, jsonrpc, method: string }),
  JSONRPCNotification: object({ jsonrpc, method: string }),
  JSONRPCResultResponse: object({ id, jsonrpc, result: ref("Result") }),
  JSONRPCErrorResponse: object({ jsonrpc, error: object({ code: { type: "integer" }, message: string }) }, { id }),
};

function generated(definitions) {
  const root = scratchRoot();
  writeModel(...addRevision(root, "2099-01-01", definitions));
  generate(root);
  return root;
}

test("a made-up revision becomes a package that builds and works", async () => {
  const root = generated(KILN);
  const cwd = join(root, "packages/2099-01-01");
  mkdirSync(join(cwd, "node_modules/@mcp-schema"), { recursive: true });
  symlinkSync(join(repository, "packages/core"), join(cwd, "node_modules/@mcp-schema/core"));
  symlinkSync(join(repository, "node_modules"), join(root, "node_modules"));
  execFileSync(process.execPath, [join(repository, "node_modules/tsup/dist/cli-default.js")], { cwd });

  const kiln = await import(pathToFileURL(join(cwd, "dist/index.js")).href);
  const request = kiln.decodeMessage(
    '{"jsonrpc":"2.0","id":1,"method":"kiln/fire","params":{"cone":6,"above":[{"cone":4}]}}',
    { from: "client" },
  );
  expect(request).toBeInstanceOf(kiln.FireRequest);
  expect(request.params.above[0]).toBeInstanceOf(kiln.Shelf);
  expect(kiln.decodeResult(request, { glaze: kiln.Glaze.HighGloss, [awkward]: awkward })[awkward]).toBe(awkward);
  expect(() => request.params.with({ above: [{ cone: 0 }] })).toThrow(
    "/above/0/cone: expected at least 1, got 0 (Shelf, 2099-01-01)",
  );
  expect([null, 1.5, "1"].map((weight) => kiln.Spare.isValid({ weight }))).toEqual([true, true, false]);
  expect([kiln.allowsClientRequest("kiln/fire"), kiln.allowsServerRequest("kiln/fire")]).toEqual([true, false]);
});

test("verify finds changed, missing and stray files, and generate mends them and nothing else", () => {
  const root = generated({ Glaze: KILN.Glaze });
  const folder = "packages/2099-01-01/src/generated";
  appendFileSync(join(root, "packages/2099-01-01/README.md"), "Handwritten.");
  const clean = filesIn(root);
  expect(verify(root)).toEqual([]);
  appendFileSync(join(root, folder, "index.ts"), "\n");
  rmSync(join(root, "docs/library/methods.md"));
  writeFileSync(join(root, folder, "stray.ts"), "");
  expect(verify(root)).toEqual(["docs/library/methods.md", `${folder}/index.ts`, `${folder}/stray.ts`]);
  generate(root);
  expect(filesIn(root)).toEqual(clean);
});

test.each([
  [{}, "no text for Glaze"],
  [{ Glaze: "A finish.", "Glaze.typo": "Stale." }, "nothing is named Glaze.typo"],
])("with the summaries %j, a run fails and leaves the tree as it was", (summaries, message) => {
  const root = generated({ Glaze: KILN.Glaze });
  writeFileSync(join(root, "resources/schema/2099-01-01/summaries.json"), JSON.stringify(summaries));
  const before = filesIn(root);
  expect(() => generate(root)).toThrow(message);
  expect(filesIn(root)).toEqual(before);
});

test("a swap that fails midway is undone, and only allowlisted paths are replaced", () => {
  const root = scratchRoot();
  replace(root, new Map([["docs/library/methods.md", "old"]]));
  writeFileSync(join(root, "packages/2099-01-01"), "a file in the way");
  const before = filesIn(root);
  const output = new Map([
    ["docs/library/methods.md", "new"],
    ["packages/2099-01-01/src/generated", { "index.ts": "" }],
  ]);
  expect(() => replace(root, output)).toThrow("ENOTDIR");
  expect(() => replace(root, new Map([["packages/core/src/generated", {}]]))).toThrow(
    "not a path that the generator may write",
  );
  expect(filesIn(root)).toEqual(before);
});
