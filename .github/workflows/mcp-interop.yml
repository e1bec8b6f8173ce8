name: MCP interop

on:
  workflow_dispatch:
    inputs:
      newest:
        description: Use the newest MCP SDKs and reference servers
        type: boolean
        default: true

permissions:
  contents: read

jobs:
  sdks:
    name: Official SDKs and reference servers
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - if: inputs.newest
        run: .ci/maintain pins '@modelcontextprotocol/*'
      - run: deno task test tests/mcp

  conformance:
    name: Official conformance framework
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Allow user namespaces, for the client leg
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: deno task mcp:conformance
        env:
          TMPDIR: ${{ runner.temp }}
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: conformance-results
          path: ${{ runner.temp }}/rehearse-conformance-*
