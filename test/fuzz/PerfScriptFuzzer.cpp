//===- PerfScriptFuzzer.cpp - Fuzzes the reader of perf's text ------------===//

#include "test/fuzz/Fuzzer.h"
#include "tools/import/PerfScript.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace linktune;

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto Script =
      expectedToOptional(parsePerfScript(toStringRef(ArrayRef(Data, Size))));
  if (!Script)
    return 0;
  uint64_t Samples = 0;
  for (const PerfScript::Site &S : Script->Sites) {
    require(S.File < Script->Files.size(), "a site's file exists");
    Samples += S.Samples;
  }
  require(Samples == Script->TimerSamples, "each sample is at one site");
  for (auto [Caller, Callee] : make_first_range(Script->Calls))
    require(std::max(Caller, Callee) < Script->Sites.size(),
            "a call's sites exist");
  for (auto [Begin, Last, To] : make_first_range(Script->Runs))
    require(std::max({Begin, Last, To}) < Script->Sites.size(),
            "a run's sites exist");
  return 0;
}
