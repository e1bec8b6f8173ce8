# Only `propose` can write, and it runs none of the SDKs or tests. Only `drift`
# gets the keys, and it runs none of the newest SDKs.
name: Maintenance

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: maintenance

jobs:
  refresh:
    name: Refresh the ${{ matrix.what }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - what: scoreboard
            paths: deno.json deno.lock docs/project/scoreboard.md protocols
          - what: tables
            paths: docs
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: .ci/maintain ${{ matrix.what }}
      - run: git diff -- ${{ matrix.paths }} >"$RUNNER_TEMP/${{ matrix.what }}.patch"
      - uses: actions/upload-artifact@v7
        with:
          name: patch-${{ matrix.what }}
          path: ${{ runner.temp }}/${{ matrix.what }}.patch
      # A pull request that a workflow opens does not start CI by itself.
      - name: Check the result
        run: git diff --quiet || deno task check all

  drift:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: .ci/maintain drift
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          AWS_BEARER_TOKEN_BEDROCK: ${{ secrets.AWS_BEARER_TOKEN_BEDROCK }}
          AWS_REGION: ${{ vars.AWS_REGION || 'us-east-1' }}
          CO_API_KEY: ${{ secrets.CO_API_KEY }}
          GOOGLE_API_KEY: ${{ secrets.GOOGLE_API_KEY }}
          GROQ_API_KEY: ${{ secrets.GROQ_API_KEY }}
          MISTRAL_API_KEY: ${{ secrets.MISTRAL_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: deno task fuzz 100K

  propose:
    needs: refresh
    if: ${{ !cancelled() && github.ref_name == 'main' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: patch-*
          merge-multiple: true
          path: ${{ runner.temp }}/patches
      - run: .ci/maintain propose "$RUNNER_TEMP/patches"
        env:
          GH_TOKEN: ${{ github.token }}
