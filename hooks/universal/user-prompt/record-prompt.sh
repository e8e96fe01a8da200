#!/bin/bash -p
# Records what the user asked for. The first argument names the agent.
case $0 in */*) folder=${0%/*} ;; *) folder=. ;; esac
# shellcheck source=hooks/universal/relay.sh
. "$folder/../relay.sh" && relay "$folder/../../.." user-prompt "$@"
echo 'devops refused, because its hook scripts are incomplete. Fix: reinstall devops-guard, then run devops init.' >&2
exit 2
