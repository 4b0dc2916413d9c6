//===- Main.cpp - The program behind scripts/bench --micro ----------------===//

#include "bench/micro/Micro.h"

using namespace llvm;
using namespace linktune;

int main() {
  outs().SetUnbuffered();
  micro::timeUpdater(outs());
  outs() << '\n';
  micro::timeEstimator(outs());
}
