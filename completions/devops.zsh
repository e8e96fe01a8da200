_devops() {
  local -a found
  found=(${(f)"$(devops __complete -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  if [[ $found[1] == :files* ]]; then
    _files
  else
    found=("${(@)found/$'\t'/:}")
    _describe devops found
  fi
}
compdef _devops devops
