// npm accepts provenance only if a package's `repository` is the one that built it, so the release fills it in.
import { join } from "node:path";
import { packagesOf, writeJson } from "./workspace.js";

const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env;
if (!server || !name) throw new Error("GITHUB_SERVER_URL and GITHUB_REPOSITORY are unset: release from GitHub Actions");

for (const { id, directory, manifest } of packagesOf(process.cwd())) {
  const repository = { type: "git", url: `git+${server}/${name}.git`, directory: `packages/${id}` };
  writeJson(join(directory, "package.json"), { ...manifest, repository });
}
