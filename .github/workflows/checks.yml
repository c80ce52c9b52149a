name: Checks

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, for its Chromium.
    container: node:20-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The install from git clones this checkout.
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Trust the checkout, which another user owns
        run: git config --global --add safe.directory '*'
      - run: .ci/run --without-data
