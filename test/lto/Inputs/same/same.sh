#!/usr/bin/env bash
# Usage: same.sh 'FUNCTION[,LINE:CALLEE]... ...' 'SOURCE...' [LINK-FLAG...]
# Builds a program in both kinds of LTO: plainly, and with a profile in which
# those functions and calls are hot. Both must run, and print the same. With
# -shared, the sources are a library, and the program is made of user.c.
set -euo pipefail
read -ra functions <<<"$1"
read -ra sources <<<"$2"
shift 2

printf 'elsewhere:200000:1\n 1: 20000\n 2: 20000\n 3: 20000\n' >same.prof
for function in "${functions[@]}"; do
  echo "${function%%,*}:1000000:100000"
  for line in {0..8}; do
    callee=$(sed -n "s/.*,$line:\([^,]*\).*/ \1:100000/p" <<<"$function")
    echo " $line: 100000$callee"
  done
done >>same.prof

read -ra cflags < <(linktune config --cflags)
read -ra ldflags < <(linktune config --ldflags)
run() {
  if [[ " $* " == *" -shared "* ]]; then
    clang++ -O2 "$@" -o libsame.so && clang user.c ./libsame.so -o same
  else
    clang++ -O2 "$@" -o same
  fi >&2
  ./same
}
ulimit -s 8192
for lto in -flto=thin -flto; do
  compile=(clang -O2 -fPIC "$lto" -I"$(dirname "$0")" -c "${sources[@]}")
  link=("$lto" "${sources[@]/%.c*/.o}" "$@")
  "${compile[@]}"
  run -fuse-ld=lld "${link[@]}" >plain.txt
  "${compile[@]}" "${cflags[@]}"
  run "${ldflags[@]}" -fprofile-sample-use=same.prof "${link[@]}" >tuned.txt
  [ -s plain.txt ]
  diff plain.txt tuned.txt
done
