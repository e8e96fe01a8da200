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
# What a test writes to /etc stays in its own folder.
if [ -d "$HOME/../etc/upper" ]; then
  mount -t overlay overlay -o "lowerdir=/etc,upperdir=$HOME/../etc/upper,workdir=$HOME/../etc/work" /etc
fi
# Made-up names for the test's own servers, at addresses that look like another machine's and stay on loopback.
if [ -f "$HOME/../hosts" ]; then
  mount --bind "$HOME/../hosts" /etc/hosts
  ip route add local 198.51.100.0/24 dev lo
  echo 0 >/proc/sys/net/ipv4/ip_unprivileged_port_start
fi
setpriv --reuid "$uid" --regid "$uid" --clear-groups "$@"
