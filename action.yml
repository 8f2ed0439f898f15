name: Termpin
description: Check the spelling or the links of a documentation site, and annotate the pull request.
branding:
  icon: book-open
  color: blue

inputs:
  args:
    description: The command and its arguments, such as `pin --check --release 7.0.0`.
    default: check
  working-directory:
    description: The directory in which the command runs.
    default: .

runs:
  using: composite
  steps:
    - name: Install Termpin
      shell: bash
      env:
        RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
      run: |
        mkdir -p "$RUNNER_TEMP/termpin/bin"
        cd "$RUNNER_TEMP/termpin"
        archive="termpin-$RUNNER_OS-$RUNNER_ARCH.tar.gz"
        if curl --fail --silent --location --remote-name-all "$RELEASE/$archive" "$RELEASE/SHA256SUMS" && [ -f "$archive" ]; then
          if command -v sha256sum > /dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
          grep " $archive\$" SHA256SUMS | "${sum[@]}" --check -
          tar -xzf "$archive" -C bin
        else
          cargo install --quiet --locked --path "$GITHUB_ACTION_PATH/cli" --root .
        fi
    - name: Run Termpin
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      run: |
        read -ra args <<< "${ARGS//$'\n'/ }"
        if [[ ${args[0]} =~ ^(check|pin)$ || ${args[1]:-} == audit ]] && [[ $ARGS != *--format* && $ARGS != *--report* ]]; then
          args+=(--format github)
        fi
        "$RUNNER_TEMP/termpin/bin/termpin" "${args[@]}"
