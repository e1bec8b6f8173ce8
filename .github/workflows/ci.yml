name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          node: "20"
          micromamba: "true"
      - name: Allow user namespaces, for the MCP client leg and Chromium's sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The steps of .ci/run use apt and Linux's namespaces, so macOS has the main
  # check alone. On Node 24 that includes the Vitest project.
  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: deno task check all

  benchmark:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Hold the workloads against the baseline
        if: runner.os == 'Linux'
        run: deno task bench:check --report "$RUNNER_TEMP/benchmark.json"
      - name: Time the workloads, as this platform has no baseline
        if: runner.os != 'Linux'
        run: deno task --quiet bench >"$RUNNER_TEMP/benchmark.json"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: benchmark-${{ matrix.os }}
          path: ${{ runner.temp }}/benchmark.json
          if-no-files-found: error
