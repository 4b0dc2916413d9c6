#!/usr/bin/env bash
# Builds a CMake project, and prints the objects and programs that were made,
# as "made: app main.c.o.". Any warning is a failure.
set -euo pipefail

log=$(cmake --build "$@" 2>&1) || { echo "$log"; exit 1; }
if grep -i warning <<<"$log"; then
  exit 1
fi
made=$(sed -nE 's/.*(Building|Linking) C+X* (object|executable) (.*\/)?//p' \
  <<<"$log" | tr -d "\"'" | LC_ALL=C sort | paste -sd ' ')
echo "made: ${made:-nothing}."
