import { posix, relative, sep } from "node:path";
import ts from "typescript";
import { BUNDLE_SCOPE, type EntryPoint, SCOPE } from "./workspace.js";

/**
 * Writes the types of the git bundle: one file for each source, and `dist/public/x.d.ts` for each entry point.
 * tsup's own are no use here: in a bundled `typeof import(…)`, it declares re-exported types as values.
 */
export function writeDeclarations(modules: readonly EntryPoint[]): void {
  const base = ts.readConfigFile("tsconfig.base.json", ts.sys.readFile).config.compilerOptions;
  const program = ts.createProgram(
    modules.map(({ source }) => source),
    {
      ...ts.convertCompilerOptionsFromJson(base, ".").options,
      paths: Object.fromEntries(modules.map(({ specifier, source }) => [specifier, [source]])),
      pathsBasePath: process.cwd(),
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: "packages",
      outDir: "dist/types",
    },
  );
  const { diagnostics } = program.emit(undefined, (file, text) =>
    ts.sys.writeFile(file, text.replaceAll(SCOPE, BUNDLE_SCOPE)),
  );
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));

  for (const { specifier, source } of modules) {
    const entry = specifier.replace(SCOPE, "dist/public/");
    const emitted = posix.join("dist/types", ...relative("packages", source).split(sep)).replace(/ts$/, "js");
    ts.sys.writeFile(`${entry}.d.ts`, `export * from "${posix.relative(posix.dirname(entry), emitted)}";\n`);
  }
}
