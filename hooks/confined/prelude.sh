# shellcheck shell=sh
# Under `devops run`, the shell of each command reads this first. It also does so for a command that was let out of the
# sandbox, which must get nothing from the scratch folder: confined commands write there.

if [ -r "${DEVOPS_OWN_PRELUDE-}" ]; then
  # shellcheck source=/dev/null
  . "$DEVOPS_OWN_PRELUDE"
fi

if [ -n "${SANDBOX_RUNTIME-}${CODEX_PERMISSION_PROFILE-}" ] && [ -n "${DEVOPS_SCRATCH-}" ]; then
  unset NPM_CONFIG_CACHE
  export npm_config_cache="$DEVOPS_SCRATCH/npm"
  if [ -n "${DEVOPS_PORTS-}" ]; then
    # The relay closes its output once the ports are in place. It ends with the sandbox, and `wait` does not see it.
    (NODE_OPTIONS='' NODE_EXTRA_CA_CERTS='' "$DEVOPS_NODE" "$DEVOPS_RELAY" </dev/null 2>/dev/null &) | cat >&2
  fi
  # Without it, Node's fetch passes over the proxy, which is the only way out.
  export NODE_USE_ENV_PROXY="${NODE_USE_ENV_PROXY-1}"
  # One sandbox needs one relay, however many shells it starts.
  unset DEVOPS_SCRATCH DEVOPS_PORTS DEVOPS_NODE DEVOPS_RELAY
fi
