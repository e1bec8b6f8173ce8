name: Set up
description: Puts Node, Deno and optionally micromamba on the path
inputs:
  node:
    description: Node's major version
    default: "24"
  micromamba:
    description: Whether to install micromamba, which .ci/with-node uses
    default: "false"
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: ${{ inputs.node }}
        package-manager-cache: false
    - uses: denoland/setup-deno@v2
      with:
        deno-version: 2.9.6
    - if: inputs.micromamba == 'true'
      uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
