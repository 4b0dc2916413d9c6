#!/usr/bin/env bash
# Runs the program built from main.c and mix.c, checks what it prints, and then
# prints which of its functions still call mix(), as "calls mix: often seldom".
set -euo pipefail

[ "$("$1")" = "1428397976 1277290664" ]
echo -n "calls mix:"
for function in often seldom; do
  code=$(llvm-objdump --disassemble-symbols=$function "$1")
  [[ $code != *"<mix"[.\>]* ]] || echo -n " $function"
done
echo .
