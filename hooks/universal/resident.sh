# shellcheck shell=bash disable=SC2034,SC2154
# The client of the resident, in shell built-ins alone: starting even `cat` would add a quarter to a hook.
# The other end is src/resident/wire.ts. `package`, `hook`, `state`, `event` and `taken` belong to relay().

# Sets port, hello and proof. The process must be alive and ours, or anyone could hold its port by now.
find_resident() {
  local file version pid host installed
  for file in "$state"/resident/*.endpoint; do
    [[ -f $file && -O $file ]] || continue
    { read -r version pid port hello proof && IFS= read -r host && IFS= read -r installed; } <"$file" || continue
    # From inside a sandbox or a container, the same paths lead to other files.
    [[ ! -e /proc/self/ns/mnt || /proc/self/ns/mnt -ef /proc/$pid/ns/mnt ]] || continue
    [[ $version == 1 && $host == "$HOSTNAME" && $installed -ef $package && -n $proof ]] && kill -0 "$pid" && return
  done
  return 1
}

# take COUNT NAME reads COUNT bytes, and fails at the end of the input. -n, or a time limit, would read byte by byte.
take() {
  local exactly=-N
  [ "${BASH_VERSINFO[0]}" -ge 5 ] || exactly=-n
  # shellcheck disable=SC2229
  [ "$1" -eq 0 ] || IFS= read -r -d '' $exactly "$1" "$2"
}

# Sets status, said and answer. Only the greeting is sent until the other end has proved itself.
converse() {
  local heard name names=() variables=() said_size answer_size
  echo "$hello $$" >&3 || return
  # Bash's own two hold line breaks, at each of which it would write and wake the resident.
  unset IFS COMP_WORDBREAKS
  eval "names=(" '${!'{{A..Z},npm_}'@}' ")"
  for name in "${names[@]}"; do variables+=("$name=${!name-}"); done
  read -r -t 1 heard <&3 && [ "$heard" = "$proof" ] || return

  # Bytes, not characters.
  local LC_ALL=C
  # The event is kept, so that the cold path can have it whatever becomes of the resident. A large one goes there.
  taken=part
  if take 262144 event; then
    export DEVOPS_RESIDENT=off
    return 1
  fi
  taken=whole
  printf '%s\0' "$hook" "${2-}" "${3-}" "$PWD" "${variables[@]}" '' "$event" >&3 &&
    read -r -t 5 heard status said_size answer_size <&3 &&
    [[ $status == [02] ]] && take "$said_size" said <&3 && take "$answer_size" answer <&3
}

# Exits with the resident's answer, or returns if there is none to be had.
run_warm() {
  local port hello proof status said='' answer=''
  # A second opinion needs the network as this environment sets it up, and takes longer than a start does.
  # Output can come through other hooks than post-tool.
  [[ ($hook == pre-tool || -z ${LAKERA_GUARD_TOKEN-}) && -d $PWD ]] || export DEVOPS_RESIDENT=off
  case ${DEVOPS_RESIDENT-} in [Oo][Ff][Ff]) return ;; esac
  # The resident keeps the time while we wait for our input.
  trap 'refuse "its input did not end within 10 seconds" "close stdin after the event"' URG
  { find_resident && converse "$@" 3<>"/dev/tcp/127.0.0.1/$port"; } 2>/dev/null || return
  printf %s "$answer"
  printf %s "$said" >&2
  exit "$status"
}
