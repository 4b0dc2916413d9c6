#!/usr/bin/env bash
# Compiles the example, records it, and links it in one process for comparison.
set -euo pipefail
example=$(dirname "$0")/../../../example

read -ra cflags < <(linktune config --cflags)
read -ra ldflags < <(linktune config --ldflags)
read -ra remarks < <(linktune config --ldflags --remarks whole)
clang++ -O2 -flto=thin "${cflags[@]}" -c "$example"/*.cpp
objects=(Expr.o Main.o Orders.o Query.o Value.o)
clang++ -O2 -flto=thin -fuse-ld=lld "${objects[@]}" -o plain
linktune record -o app.prof -- ./plain "$example/train.queries" 100000 1 \
  >expected
clang++ -O2 -flto=thin "${ldflags[@]}" -fprofile-sample-use=app.prof \
  -Wl,-mllvm,-linktune-inline-budget=20 "${objects[@]}" -o local
# A lone job never inlines members of the C++ library. Nor does a link with the
# static library, so the remarks of the two can be compared.
clang++ -O2 -flto=thin "${remarks[@]}" -fprofile-sample-use=app.prof \
  -Wl,-mllvm,-linktune-inline-budget=20 "${objects[@]}" -static-libstdc++ \
  -o explained
