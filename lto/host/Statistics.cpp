//===- Statistics.cpp - Makes -stats work in a stock host -----------------===//

#include "lto/host/Statistics.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace linktune;

void linktune::keepStatistics() { GetStatistics(); }

void linktune::printStatistics() {
  cl::Option *Wanted = cl::getRegisteredOptions().lookup("stats");
  if (!Wanted || !Wanted->getNumOccurrences() || !AreStatisticsEnabled())
    return;
  PrintStatistics(errs());
  Wanted->addOccurrence(/*pos=*/0, "stats", "false");
}
