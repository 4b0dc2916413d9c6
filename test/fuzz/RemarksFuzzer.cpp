//===- RemarksFuzzer.cpp - Fuzzes the making of a report ------------------===//
//
// Sources are not loaded, as an input could name any file on the machine.
//
//===----------------------------------------------------------------------===//

#include "test/fuzz/Fuzzer.h"
#include "tools/report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Parallel.h"
#include <sys/mman.h>

using namespace llvm;
using namespace linktune;

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  parallel::strategy = hardware_concurrency(1);
  int File = memfd_create("remarks", MFD_CLOEXEC);
  require(File >= 0, "a file can be made in memory");
  raw_fd_ostream Input(File, /*shouldClose=*/true, /*unbuffered=*/true);
  Input << toStringRef(ArrayRef(Data, Size));

  auto Built = expectedToOptional(
      report::buildReport("/proc/self/fd/" + std::to_string(File)));
  if (!Built)
    return 0;
  std::string Text, JSON;
  raw_string_ostream TextOS(Text), JSONOS(JSON);
  writeText(**Built, TextOS);
  writeJSON(**Built, JSONOS);
  require(!StringRef(Text).contains('\033'), "no escape reaches the terminal");
  require(!errorToBool(json::parse(JSON).takeError()), "the JSON is valid");
  return 0;
}
