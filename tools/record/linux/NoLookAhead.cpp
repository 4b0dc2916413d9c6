//===- NoLookAhead.cpp - Where look-ahead is not ported -------------------===//

#include "tools/record/Readiness.h"
#include "tools/record/linux/Methods.h"

using namespace llvm;
using namespace linktune;

bool linktune::hasLookAhead() { return false; }

Error linktune::checkLookAhead() {
  return createStringError("this build of Linktune cannot look ahead, which "
                           "needs x86-64. Leave out --method.");
}

Error linktune::checkPerfEvents() { return checkLookAhead(); }

bool linktune::mayTraceStrangers() { return false; }

bool linktune::isTrustedTracer() { return false; }

Error linktune::lookAhead(Job &, ArrayRef<const char *>, const RecordOptions &,
                          Recording &, ProgressFn) {
  return checkLookAhead();
}

Error linktune::lookAhead(Service &, const RecordOptions &, Recording &,
                          ProgressFn) {
  return checkLookAhead();
}
