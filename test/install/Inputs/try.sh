#!/usr/bin/env bash
# Usage: try.sh FOLDER [CARGO]
# Runs 'linktune try' from the programs in FOLDER, on a copy of the guide's
# project. Given a CARGO, it runs 'cargo linktune' too. Only the system's
# folders are on PATH beside FOLDER.
set -euxo pipefail

PATH=$(realpath "$1"):/usr/bin:/bin
cp -r "$(dirname "$0")/../../docs/Inputs/project" tried
cd tried
linktune try --build 'make clean app' --train './app monday.log' \
  --test './app tuesday.log' --time-limit 0.01 -o ../results |
  grep 'Outputs: the same'

if [ $# -gt 1 ]; then
  # Thin LTO spares the test from compiling the standard library.
  export CARGO=$2 CARGO_PROFILE_RELEASE_LTO=thin
  "$CARGO" linktune record -- monday.log
  "$CARGO" linktune build
  linktune doctor target/linktune/*/release/app
fi
