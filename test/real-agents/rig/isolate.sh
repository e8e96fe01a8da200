#!/bin/sh
# Usage: isolate.sh UID COMMAND...
# Runs COMMAND as UID with loopback as its only network. Every process that it starts ends with it.
set -eu
if [ "$$" -ne 1 ]; then
  exec unshare --net --pid --fork --mount-proc --kill-child sh "$0" "$@"
fi
uid=$1
shift
ip link set lo up
setpriv --reuid "$uid" --regid "$uid" --clear-groups "$@"
