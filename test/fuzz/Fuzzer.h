//===- Fuzzer.h - What every fuzz target needs ------------------*- C++ -*-===//

#ifndef LINKTUNE_TEST_FUZZ_FUZZER_H
#define LINKTUNE_TEST_FUZZ_FUZZER_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size);

/// An assertion that release builds keep.
inline void require(bool Holds, const llvm::Twine &What) {
  if (!Holds)
    llvm::report_fatal_error("expected that " + What);
}

#endif // LINKTUNE_TEST_FUZZ_FUZZER_H
