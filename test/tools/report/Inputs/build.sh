#!/usr/bin/env bash
# Usage: build.sh FLAG...
# Compiles the program of known.prof in the current folder, from copies of its
# sources unless they are there already. native.o is never bitcode.
set -euo pipefail

cp -n "$(dirname "$0")"/{main.c,callees.c,known.prof} .
echo 'unsigned native(unsigned X) { return X / 3; }' >native.c
clang -O2 -c native.c
eval clang -O2 "$(linktune config --cflags)" '"$@"' -c main.c callees.c
