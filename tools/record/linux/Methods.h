//===- Methods.h - The two ways to record on Linux --------------*- C++ -*-===//
//
// Each method has two forms. One starts a command and records it until it
// exits. The other records a running process until the Service says to stop.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_METHODS_H
#define LINKTUNE_TOOLS_RECORD_LINUX_METHODS_H

#include "tools/record/Recorder.h"
#include "tools/record/linux/Job.h"
#include "tools/record/linux/Service.h"

namespace linktune {

llvm::Error lookAhead(Job &Program, llvm::ArrayRef<const char *> Command,
                      const RecordOptions &Options, Recording &Result,
                      ProgressFn Progress);
llvm::Error lookAhead(Service &Program, const RecordOptions &Options,
                      Recording &Result, ProgressFn Progress);

llvm::Error sampleByTimer(Job &Program, llvm::ArrayRef<const char *> Command,
                          const RecordOptions &Options, Recording &Result,
                          ProgressFn Progress);
llvm::Error sampleByTimer(Service &Program, const RecordOptions &Options,
                          Recording &Result, ProgressFn Progress);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_METHODS_H
