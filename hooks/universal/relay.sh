# shellcheck shell=bash
# Moves one event to the guard and its answer back. Written for bash 3.2.
# The hook scripts run with -p, so that neither BASH_ENV nor an exported function can change them.

refuse() {
  echo "devops refused, because $1. Fix: $2." >&4
  # The other end is src/state/failures.ts.
  [[ $state == /.local/* || $state != /* ]] ||
    (umask 077 && command -p mkdir -p "$state" && printf '{"v":1,"reason":"%s"}\n' "$1" >"$state/last-failure.json") 2>/dev/null
  # At the end of a turn, 2 would make the agent carry on instead of stop.
  [ "$hook" != final-reply ] || exit 1
  exit 2
}

# A hook that is killed cannot say so afterwards. The other end is src/state/scans.ts.
announce_scan() {
  local folder=$state/scanning init=''
  export DEVOPS_SCAN=$$-$RANDOM
  [ -d "$folder" ] || (umask 077 && command -p mkdir -p "$folder")
  read -r init </proc/1/stat
  printf '%s\0' 1 "$HOSTNAME" "$PWD" '' "$init" >"$folder/$DEVOPS_SCAN"
}

# Sets `checkout` to the outermost one around a folder, below the home folder. `..` sees through links, as a name does not.
find_checkout() {
  local at=$1
  checkout=''
  while [[ -d $at && ! $at -ef ${HOME-} && ! $at -ef $at/.. ]]; do
    [[ ! -e $at/.git ]] || checkout=$at
    at=$at/..
  done
}

# The checkout must not supply the programs that we start. A relative entry goes, and so does one that `npm run` adds.
# A folder of the checkout, as direnv or a virtual environment adds, comes last: it may hold the only Node.js.
# Sets `has_own_node` if one of those folders has a Node.js.
clean_path() {
  local rest=$PATH: entry first='' last='' checkout own
  # Claude Code's hooks follow the agent's `cd`.
  find_checkout "${CLAUDE_PROJECT_DIR:-.}"
  own=$checkout
  while [ -n "$rest" ]; do
    entry=${rest%%:*} rest=${rest#*:} checkout=''
    # Bash finds programs through a `~` that was quoted when the PATH was set.
    [[ $entry != \~/* ]] || entry=${HOME-}${entry#?}
    [[ $entry == /* && $entry/ != */node_modules/.bin/* ]] || continue
    [[ -n $own && (-e $entry/node || -e $entry/git || -e $entry/cat) ]] && find_checkout "$entry"
    if [[ $checkout -ef $own ]]; then
      last=$last:$entry
      [[ ! -x $entry/node ]] || has_own_node=yes
    else
      first=$first:$entry
    fi
  done
  first=$first$last
  PATH=${first#:}
  PATH=${PATH:-/usr/bin:/bin}
}

# Whether a Node.js says that it is new enough. Sets `version` to what it says, if that is a version.
is_new_enough() {
  local pattern='^v([0-9]+)\.([0-9]+)\.[0-9]+'
  version=''
  [[ $("$1" --version 2>/dev/null </dev/null) =~ $pattern ]] || return
  version=${BASH_REMATCH[0]}
  [[ ${BASH_REMATCH[1]} -gt 20 || (${BASH_REMATCH[1]} -eq 20 && ${BASH_REMATCH[2]} -ge 19) ]]
}

# Sets `node` to the first that is new enough, so that putting the checkout's last does not leave us with an old one.
choose_node() {
  local rest=$PATH: candidate
  while [ -n "$rest" ]; do
    candidate=${rest%%:*}/node rest=${rest#*:}
    [[ -x $candidate ]] && is_new_enough "$candidate" && node=$candidate && return
  done
}

run_cold() {
  local node=node version where='start the agent with Node.js 20.19 or later on the PATH, in an absolute entry other than node_modules/.bin'
  command -v node >/dev/null || refuse 'node is not on the PATH' "$where"
  [ -f "$package/dist/hook.cjs" ] || refuse 'it is not built' 'reinstall devops-guard, or run npm run build in its checkout'
  unset NODE_OPTIONS
  # Loading extra certificates doubles the time that Node.js takes to start.
  [ -n "${LAKERA_GUARD_TOKEN-}" ] || unset NODE_EXTRA_CA_CERTS
  [ -z "$has_own_node" ] || choose_node
  if [ -z "$taken" ]; then
    "$node" "$package/dist/hook.cjs" "$@"
  else
    { printf %s "$event" && { [ "$taken" = whole ] || cat; }; } 2>/dev/null | "$node" "$package/dist/hook.cjs" "$@"
  fi
  local status=$?
  [[ $status != [02] ]] || exit $status
  is_new_enough "$node" && refuse "its hook crashed with status $status" 'reinstall devops-guard'
  printf -v node %q "$(command -v "$node")"
  [ -z "$version" ] || refuse "Node.js $version is too old" "$where, ahead of $node"
  refuse "its hook crashed with status $status" "check that $node runs and is version 20.19 or later"
}

# relay PACKAGE HOOK [AGENT [SCOPE]]. It always exits, and with 0 or 2: most agents carry on after any other status.
relay() {
  local package=$1 hook=$2 event='' taken='' has_own_node='' state
  shift
  case ${XDG_STATE_HOME-} in /*) state=$XDG_STATE_HOME/devops ;; *) state=${HOME-}/.local/state/devops ;; esac
  [[ $hook != post-tool || $state == /.local/* || $state != /* ]] || announce_scan 2>/dev/null
  # A refusal must be heard even while stderr is muted.
  exec 4>&2
  trap 'refuse "its hook was interrupted" "try again"' HUP INT TERM
  trap '' PIPE
  clean_path
  # shellcheck source=hooks/universal/resident.sh
  . "$package/hooks/universal/resident.sh" && run_warm "$@"
  run_cold "$@"
}
