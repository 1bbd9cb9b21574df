#!/usr/bin/env bash
# The action's last step. Its inputs come as variables, so no text of theirs is ever run.
set -feuo pipefail

command=(cfnrisk diff --comment --fail-on "${INPUT_FAIL_ON:-stop}" --key "${INPUT_KEY:-default}")
for flag in ${INPUT_ARGS:-}; do
  command+=("$flag")
done
if [ -n "${INPUT_OLD:-}" ]; then
  command+=(-- "$INPUT_OLD")
elif [ "$INPUT_BASE" = origin/ ]; then
  echo "error: this is no pull request, so set the input base" >&2
  exit 2
else
  command+=("--git-base=$INPUT_BASE" --)
fi
while IFS= read -r path; do
  [ -z "$path" ] || command+=("$path")
done <<< "${INPUT_PATHS:-}"
exec "${command[@]}"
