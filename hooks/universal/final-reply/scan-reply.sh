#!/bin/bash -p
# Looks for secrets and personal data in the last reply of a turn. The first argument names the agent.
case $0 in */*) folder=${0%/*} ;; *) folder=. ;; esac
# shellcheck source=hooks/universal/relay.sh
. "$folder/../relay.sh" && relay "$folder/../../.." final-reply "$@"
echo 'devops refused, because its hook scripts are incomplete. Fix: reinstall devops-guard, then run devops init.' >&2
exit 1
