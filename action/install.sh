#!/bin/bash -p
# Builds the action's own folder, by its lockfile, where no checkout can replace it or give npm its settings.
set -euo pipefail

package=${RUNNER_TEMP:?}/devops-guard/package
[ ! -e "$package" ] || exit 0
if ! node -e 'process.exit(process.versions.node.localeCompare("20.19", "en", { numeric: true }) < 0 ? 1 : 0)'; then
  echo 'devops needs Node.js 20.19 or later. Fix: run actions/setup-node before this step.' >&2
  exit 2
fi
mkdir -p "$package"
tar -C "${GITHUB_ACTION_PATH:?}" --exclude=./.git --exclude=./node_modules --exclude=./dist --exclude=./test -cf - . |
  tar -C "$package" -xf -
cd "$package"
npm ci --ignore-scripts --include=dev --include=optional --prefer-offline --no-audit --no-fund
node scripts/build.mjs
