#!/usr/bin/env bash
# Usage: tune.sh FLAG...
# Builds the program beside this script, records it, and links it again as ./app
# with that profile and any $LINK_FLAG. Checks its output, and prints what the
# link said.
set -euo pipefail
cp "$(dirname "$0")"/*.{h,cpp} .
cxx=(clang++ --config="$(linktune config --clang-config)" -std=c++20 -O2 "$@")
expected="2569619741 300000"
# LeakSanitizer needs ptrace, which a container may deny.
export ASAN_OPTIONS=detect_leaks=0

"${cxx[@]}" -c Main.cpp Library.cpp
"${cxx[@]}" Main.o Library.o -o plain
[ "$(linktune record -o app.prof -- ./plain)" = "$expected" ]
# Nearly all of this program is hot, so its budget must be large.
"${cxx[@]}" Main.o Library.o -o app -fprofile-sample-use=app.prof \
  -Wl,-mllvm,-linktune-inline-budget=500 ${LINK_FLAG:+"$LINK_FLAG"} \
  '-Rpass=linktune-inline|wholeprogramdevirt' 2>&1
[ "$(./app)" = "$expected" ]
