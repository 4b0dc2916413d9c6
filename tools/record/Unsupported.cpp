//===- Unsupported.cpp - The recorder on platforms that have none ---------===//

#include "tools/record/CallSlot.h"
#include "tools/record/Readiness.h"
#include "tools/record/Recorder.h"

using namespace llvm;
using namespace linktune;

Error linktune::checkRecorder() {
  return createStringError(
      "recording is not supported on this machine: it needs x86-64 Linux. "
      "A profile recorded there can be used to link here.");
}

bool linktune::mayTraceStrangers() { return false; }

Error linktune::checkPerfEvents() { return checkRecorder(); }

Expected<Recording> linktune::record(ArrayRef<const char *>,
                                     const RecordOptions &, ProgressFn) {
  return checkRecorder();
}

Expected<Recording> linktune::record(int, double, const RecordOptions &,
                                     ProgressFn) {
  return checkRecorder();
}

uint64_t linktune::slotOfCallBefore(const BinaryFile &, CodeAddress) {
  return 0;
}

void linktune::dieOfSignal(int Signal) { std::exit(128 + Signal); }
