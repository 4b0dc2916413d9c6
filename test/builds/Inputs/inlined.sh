#!/usr/bin/env bash
# Prints whether work() in this program or library has mix() inlined, which only
# a profile brings about.
set -euo pipefail

code=$(llvm-objdump --disassemble-symbols=work "$1")
[[ $code == *"<work>:"* ]]
if [[ $code == *"<mix"* ]]; then echo called; else echo inlined; fi
