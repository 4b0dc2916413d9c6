#!/usr/bin/env bash
# Usage: rebuilds.sh GENERATOR PREFIX INPUTS
# Changes the profiles and the plugin of the project in rebuilds.test, and says
# what each plain build then makes. Every path has a space and a comma.
set -euo pipefail

here=$(dirname "$0") inputs=$3
mkdir "$1, work" && cd "$1, work"
mkdir prefix && cp -r "$2"/{bin,lib} prefix
cp -r ../project "$inputs"/{main,mix}.c .
profiles="$PWD/project/it's a, b"

step() {
  echo -n "$1: "
  "$here/made.sh" build
}

cmake -G "$1" -S project -B build -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_PREFIX_PATH="$PWD/prefix" >/dev/null
step first
step again

mkdir "$profiles"
cp "$inputs/often.prof" "$profiles/rebuilt.prof"
step "rebuilt's appears"
"$inputs/calls.sh" build/rebuilt
cp "$inputs/often.prof" "$profiles/relinked.prof"
step "relinked's appears"
"$inputs/calls.sh" build/relinked

touch "$profiles"/* prefix/lib/linktune/*
step touched

for name in rebuilt relinked; do
  cp "$inputs/seldom.prof" "$profiles/$name.prof"
  touch -d 2001-01-01 "$profiles/$name.prof"
  step "$name's is replaced by an older file"
  "$inputs/calls.sh" build/$name
done

rm "$profiles/rebuilt.prof"
step "rebuilt's is removed"

echo '-Xlinker --defsym=new_flag=1' >>"$(echo prefix/lib/linktune/*-link.cfg)"
step "a new link flag"
llvm-nm build/rebuilt | grep -o new_flag

plugin=$(prefix/bin/linktune config --plugin)
echo >>"$plugin"
touch -d 2001-01-01 "$plugin"
step "another plugin"
step again
