packages:
  - packages/*
  - tooling/*
  - examples/*

verifyDepsBeforeRun: install

# These ship their binaries as packages and need no install script.
ignoredBuiltDependencies:
  - esbuild
  - workerd
