//===- ProfileFuzzer.cpp - Fuzzes the reading and slicing of profiles -----===//

#include "plugin/profile/InlinePlan.h"
#include "plugin/profile/SampleProfile.h"
#include "test/fuzz/Fuzzer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

static std::array<bool, 6> processWideFlags() {
  return {FunctionSamples::ProfileIsCS,
          FunctionSamples::ProfileIsProbeBased,
          FunctionSamples::ProfileIsPreInlined,
          FunctionSamples::ProfileIsFS,
          FunctionSamples::UseMD5,
          FunctionSamples::HasUniqSuffix};
}

/// Does what LLVM's loader would.
static void load(std::unique_ptr<MemoryBuffer> Slice) {
  static LLVMContext Context;
  std::array<bool, 6> Flags = processWideFlags();
  auto Reader =
      SampleProfileReader::create(Slice, Context, *vfs::getRealFileSystem());
  require(Reader && !(*Reader)->read(), "LLVM reads a slice");
  require(Flags == processWideFlags() &&
              (*Reader)->profileIsProbeBased() ==
                  FunctionSamples::ProfileIsProbeBased,
          "a slice is of the same kind as the whole");
  for (const auto &[Hash, Samples] : (*Reader)->getProfiles())
    require(isUInt<32>(Samples.getMaxCountInside()), "counts fit in weights");
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto Profile = expectedToOptional(SampleProfile::read(
      MemoryBuffer::getMemBufferCopy(toStringRef(ArrayRef(Data, Size)))));
  if (!Profile)
    return 0;
  const SampleProfile &Read = **Profile;
  InlinePlan(Read, /*Budget=*/10).needsOf("run");
  Read.idleFunctions();
  load(Read.whole());
  load(Read.slice({}));
  // The seeds have these names.
  load(Read.slice({{"run", true}, {"leaf", true}}));
  load(Read.slice({{"run", false}, {"fold", false}, {"idle", true}}));
  return 0;
}
