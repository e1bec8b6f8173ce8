# Both registries take the job's own identity, so no token is stored. The jobs
# that hold it run no test and no dependency's code.
name: Publish

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          micromamba: "true"
      - name: Hold the tag to the version
        run: |
          version=$(node -p 'require("./package.json").version')
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::Cannot publish tag $GITHUB_REF_NAME: the version is $version"
            exit 1
          fi
      - name: Pack, naming the repository as npm's provenance requires
        run: |
          npm pkg set repository.type=git \
            "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
      - name: Check the very tarball that is to be published
        run: REHEARSE_TARBALL=$(echo ./*.tgz) .ci/steps/15-packaging.sh
      - uses: actions/upload-artifact@v7
        with:
          name: tarball
          path: "*.tgz"
          if-no-files-found: error

  ci:
    uses: ./.github/workflows/ci.yml

  jsr:
    needs: [pack, ci]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: deno publish

  npm:
    needs: [pack, ci]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
          package-manager-cache: false
      - uses: actions/download-artifact@v8
        with:
          name: tarball
      - run: npm publish ./*.tgz --provenance --ignore-scripts --tag "$CHANNEL"
        env:
          CHANNEL: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
