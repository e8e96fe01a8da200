# shellcheck shell=sh disable=SC2154
# Git for a command that was let out of the sandbox. src/confine/git-wrapper.ts sets `git`, `repository` and `scratch`.
#
# While a confined command runs, the sandbox holds config.lock, so `git push -u` cannot record its upstream. The lock
# must stay: git would put a new file in place of its config, and that command could write the new one. So git works on
# a copy, and the result is written into the protected file itself.

is_held() {
  [ -f "$repository/config.lock" ] && [ ! -s "$repository/config.lock" ] &&
    [ -n "$(command -p find "$repository/config.lock" ! -perm -200)" ]
}

# Whether these arguments can change the config of this very repository.
changes_config() (
  while [ "$1" = -C ] || [ "$1" = -c ] || [ "$1" = --no-pager ]; do
    [ "$1" != -C ] || CDPATH='' cd -P -- "$2" || exit
    [ "$1" = --no-pager ] || shift
    shift
  done
  case "$* " in
    'config '*--get* | 'config '*'--list '*) exit 1 ;;
    'push '* | 'remote '* | 'config '* | 'branch -u'* | 'branch '*-upstream*) ;;
    *) exit 1 ;;
  esac
  common=$("$git" rev-parse --git-common-dir) && CDPATH='' cd -P -- "$common" && [ "$PWD" = "$repository" ]
)

# A copy would look for the files that it includes in the wrong folder.
if ! is_held || ! changes_config "$@" 2>/dev/null || command -p grep -qi '^[[:space:]]*\[include' "$repository/config"; then
  exec "$git" "$@"
fi

copy=$(command -p mktemp -d "$scratch/git.XXXXXX") || exec "$git" "$@"
trap 'command -p rm -rf "$copy"' EXIT
command -p ln -s "$repository"/* "$copy" &&
  command -p rm -f "$copy/config" "$copy/config.lock" &&
  command -p cp "$repository/config" "$copy/config" &&
  command -p cp "$copy/config" "$copy/.before" || exit
# Upkeep in the background would outlast the copy.
GIT_COMMON_DIR=$copy "$git" -c gc.auto=0 -c maintenance.auto=false "$@"
status=$?
if ! command -p cmp -s "$copy/config" "$copy/.before"; then
  if ! command -p cmp -s "$repository/config" "$copy/.before"; then
    echo "devops: git's config changed while this ran, so its own change was not saved. Run it again." >&2
    exit 1
  fi
  command -p cat "$copy/config" >"$repository/config" || exit
fi
exit "$status"
