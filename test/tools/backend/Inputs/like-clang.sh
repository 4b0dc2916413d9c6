#!/usr/bin/env bash
# usage: like-clang.sh JOB-ARGUMENTS... < FLAGS
# For each line of flags, checks that a job writes the very object that Clang
# does, and that the flags change it.
set -euo pipefail

clang -O2 -ffunction-sections -fdata-sections "$@" -o out.o
mv out.o plain.o
while read -ra flags && [ ${#flags[@]} -gt 0 ]; do
  echo "${flags[*]}"
  clang -O2 -ffunction-sections -fdata-sections "$@" "${flags[@]}" -o out.o
  mv out.o clang.o
  linktune backend -mllvm -linktune-without-profile=nothing \
    "$@" "${flags[@]}" -o out.o
  cmp out.o clang.o
  not cmp -s out.o plain.o
done
