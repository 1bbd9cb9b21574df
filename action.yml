name: cfnrisk
description: Says what a pull request's CloudFormation changes will destroy, interrupt or break, in one comment.
inputs:
  paths:
    description: Where to look for templates, one path a line. The default is the whole repository.
    default: ""
  base:
    description: The revision to compare with. Check out with fetch-depth 0, so that it is there.
    default: origin/${{ github.base_ref }}
  old:
    description: A folder or cdk.out to compare with, in place of a revision. Then paths is the new one.
    default: ""
  fail-on:
    description: The verdict that fails the check (stop, review or never).
    default: stop
  key:
    description: Keeps this comment apart from those of other environments.
    default: default
  args:
    description: More flags for cfnrisk diff, split at spaces.
    default: ""
  token:
    description: A token that may write to pull requests.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: echo "digest=$(find Cargo.lock build data src -type f | sort | xargs cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/cfnrisk
        key: cfnrisk-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/cfnrisk"
    # Saved now, since a job that a stop fails would not save it at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/cfnrisk
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      run: PATH="$RUNNER_TEMP/cfnrisk/bin:$PATH" "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        CFNRISK_TOKEN: ${{ inputs.token }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OLD: ${{ inputs.old }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_ARGS: ${{ inputs.args }}
