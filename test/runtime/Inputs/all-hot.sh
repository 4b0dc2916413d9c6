#!/usr/bin/env bash
# Usage: all-hot.sh FUNCTION...
# Prints a profile in which the first lines of these functions are all hot.
for function; do
  echo "$function:21000000:1000000"
  for line in {0..20}; do
    echo " $line: 1000000"
  done
done
# These put the least hot count far below theirs.
echo "elsewhere:2000000:1000"
printf ' %d: 1000\n' {1..2000}
