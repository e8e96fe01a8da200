#!/bin/bash -p
# The two phases of action.yml. Written for bash 3.2.
set -euo pipefail
unset NODE_OPTIONS

folder=${RUNNER_TEMP:?}/devops-guard
devops=$folder/package/bin/devops
# State of the job's own: no rule, approval or trust of an earlier job counts, and none of this one's outlasts it.
export XDG_STATE_HOME=$folder/state
# Among the state, which the agent is denied.
began=$XDG_STATE_HOME/devops/job-began

# add_rules allow|deny LINES [FLAG...]
add_rules() {
  local answer=$1 lines=$2 rule
  shift 2
  while read -r rule; do
    [[ -z $rule || $rule == '#'* ]] || "$devops" "$answer" --user "$@" -- "$rule" </dev/null
  done <<<"${lines//$'\r'/$'\n'}"
}

setup() {
  local agents
  read -r -a agents <<<"${GUARD_AGENT//[,$'\r\n']/ }"
  if [ "${#agents[@]}" -eq 0 ]; then
    echo 'The input "agent" is empty. Fix: name one, such as claude-code.'
    exit 2
  fi
  (umask 077 && mkdir -p "$XDG_STATE_HOME/devops")
  (
    cd "$folder"
    add_rules allow "$GUARD_ALLOW" --for "$GUARD_FOR"
    add_rules deny "$GUARD_DENY"
    "$devops" init --user "${agents[@]/#/--agent=}" >/dev/null
  )
  echo "XDG_STATE_HOME=$XDG_STATE_HOME" >>"$GITHUB_ENV"
  echo "$folder/package/bin" >>"$GITHUB_PATH"
  # In the workspace, so that a checkout whose settings switch the hooks off ends the job before its agent starts.
  "$devops" doctor "${agents[@]/#/--agent=}"
  [ -f "$began" ] || node -p 'new Date().toISOString()' >"$began"
}

report() {
  local status=0
  if [ -f "$began" ]; then
    "$devops" status --fail-on-stop --everywhere --since "$(<"$began")" --markdown |
      tee -a "$GITHUB_STEP_SUMMARY" || status=$?
  else
    echo 'devops cannot show that this job was guarded: its setup phase did not finish, or its state is gone.' |
      tee -a "$GITHUB_STEP_SUMMARY"
    status=1
  fi
  # The runner deletes the package after the job, and a hook that is wired but missing blocks every call of the next.
  [ ! -x "$devops" ] || (cd "$folder" && "$devops" uninstall --user >/dev/null)
  return "$status"
}

# What follows quotes the checkout's files, so the runner is told to take no command from it.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
exec 2>&1
echo "::stop-commands::$token"
trap 'echo "::$token::"' EXIT

case $GUARD_PHASE in
  setup) setup ;;
  report) report ;;
  *)
    echo 'The input "phase" is neither setup nor report.'
    exit 2
    ;;
esac
