# shellcheck shell=sh disable=SC2154
# Sourced by a person's launcher, which a team's committed hook has sourced with SCRIPT and AGENT as its arguments.
# The launcher sets `package` and defines `has_left`. Whatever returns, but for 9, is a refusal.

# Claude Code's hooks follow the agent's `cd`, so the folder that counts is the one where it started.
if [ "$2" = claude-code ]; then has_left "${CLAUDE_PROJECT_DIR:-.}"; else has_left .; fi && return 9

# Windsurf may read two committed files, and the hooks in the second name themselves.
if [ "$0" = devin ]; then set -- "$1" "$2" devin; else set -- "$1" "$2" team; fi
[ -x "$package/hooks/universal/$1" ] && exec "$package/hooks/universal/$1" "$2" "$3"
