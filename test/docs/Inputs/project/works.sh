#!/usr/bin/env bash
# Stands in for a test that one pass breaks: it fails if the link has bound the
# hot call of strchr through the GOT.
./app tuesday.log >/dev/null &&
  ! llvm-readelf -r app | grep -q 'GLOB_DAT.*strchr'
