import fs, { appendFileSync, chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Recorder } from "../src/connection/recorder.js";
import { replaceFile } from "../src/connection/replace-file.js";
import { RUN_NAME } from "../src/connection/transcript.js";
import { execute, folder, handshake, jsonl, save } from "./helpers.js";

const pathOf = (name) => join(folder, name);
const read = (name) => readFileSync(pathOf(name), "utf8");
const recorderOf = (name) => new Recorder(pathOf(name), expect.unreachable);

describe("a recording", () => {
  test("is kept by a run that writes nothing", async () => {
    await recorderOf(save("kept.jsonl", "{}\n")).end();
    expect(read("kept.jsonl")).toBe("{}\n");
  });

  test("takes the lines of two runs at once", () => {
    const [first, second] = [recorderOf("shared.jsonl"), recorderOf("shared.jsonl")];
    for (const [index, recorder] of [first, second, second, first].entries()) recorder.write(Buffer.from(`${index}\n`));
    expect(read("shared.jsonl")).toBe("0\n1\n2\n3\n");
  });

  test("loses no line to one that another run has torn, before or meanwhile", () => {
    const recorder = recorderOf(save("torn.jsonl", '{"before'));
    recorder.write(Buffer.from("1\n"));
    appendFileSync(pathOf("torn.jsonl"), '{"meanwhile');
    recorder.write(Buffer.from("2\n"));
    expect(read("torn.jsonl")).toBe('{"before\n1\n{"meanwhile\n2\n');
  });

  test("of the first release can be appended to, and is then linted whole", async () => {
    const stored = readFileSync(new URL("transcripts/format-1.jsonl", import.meta.url), "utf8");
    const summary = async () => JSON.parse((await execute(["lint", "--format", "json", "old.jsonl"])).stdout).summary;
    const recorder = recorderOf(save("old.jsonl", stored));
    const before = await summary();
    recorder.write(Buffer.from(jsonl(...handshake().map((line) => ({ ...line, connection: RUN_NAME })))));
    expect(await summary()).toMatchObject({ errors: before.errors, checked: before.checked + 3 });
  });
});

describe("a replaced file", () => {
  test("is whole if the write fails, with nothing left beside it", async () => {
    const write = vi.spyOn(fs, "write").mockImplementation((...args) => args.at(-1)(new Error("disk full")));
    onTestFinished(() => write.mockRestore());
    await expect(replaceFile(pathOf(save("whole.json", "old")), "new")).rejects.toThrow(/whole.json: disk full/);
    expect([read("whole.json"), readdirSync(folder).filter((name) => name.startsWith("whole"))]).toEqual([
      "old",
      ["whole.json"],
    ]);
  });

  test.skipIf(process.platform === "win32")(
    "keeps its link and its mode, and a new one gets the given mode",
    async () => {
      chmodSync(pathOf(save("real.json", "old")), 0o640);
      symlinkSync("real.json", pathOf("link.json"));
      for (const name of ["link.json", "new.json"]) await replaceFile(pathOf(name), "new", 0o600);
      expect([read("real.json"), lstatSync(pathOf("link.json")).isSymbolicLink()]).toEqual(["new", true]);
      expect(["real.json", "new.json"].map((name) => statSync(pathOf(name)).mode & 0o777)).toEqual([0o640, 0o600]);
    },
  );
});
