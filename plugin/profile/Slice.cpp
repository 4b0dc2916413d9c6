//===- Slice.cpp - The part of a profile that one module needs ------------===//
//
// LLVM's sample loader can only read a file, so each module gets a small one in
// memory. SampleProfile.h explains what goes into it.
//
// Reading a file sets process-wide flags for the kind of profile, while other
// back ends are using those flags. So every slice must declare the same kind as
// the whole profile, whatever records it holds.
//
//===----------------------------------------------------------------------===//

#include "plugin/profile/SampleProfile.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

/// A name that no real function has.
static constexpr StringLiteral Placeholder = "<none>";

namespace {

/// LLVM's writer takes most of a file's flags from the process-wide ones. This
/// makes it do so for hashed names and unique suffixes too.
class SliceWriter : public SampleProfileWriterExtBinary {
public:
  explicit SliceWriter(std::unique_ptr<raw_ostream> &OS)
      : SampleProfileWriterExtBinary(OS) {
    Format = SPF_Ext_Binary;
    if (FunctionSamples::UseMD5)
      SampleProfileWriterExtBinary::setUseMD5();
  }

protected:
  std::error_code writeNameTable() override {
    SecHdrTableEntry &Names = *find_if(
        SectionHdrLayout, [](auto &S) { return S.Type == SecNameTable; });
    removeSecFlag(Names, SecNameTableFlags::SecFlagUniqSuffix);
    if (FunctionSamples::HasUniqSuffix)
      addSecFlag(Names, SecNameTableFlags::SecFlagUniqSuffix);
    return SampleProfileWriterExtBinary::writeNameTable();
  }
};

} // namespace

static std::unique_ptr<MemoryBuffer> write(const SampleProfileMap &Records,
                                           ProfileSymbolList *Symbols,
                                           StringRef Path) {
  SmallString<0> Bytes;
  std::unique_ptr<raw_ostream> OS =
      std::make_unique<raw_svector_ostream>(Bytes);
  SliceWriter Writer(OS);
  Writer.setProfileSymbolList(Symbols);
  cantFail(errorCodeToError(Writer.write(Records)));
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes), Path);
}

std::unique_ptr<MemoryBuffer> SampleProfile::whole() const {
  return write(Reader ? Reader->getProfiles() : Derived, Symbols.get(), Path);
}

/// Removes cold inlined calls from \p Record, unless their bodies are hot. The
/// loader repeats the inlining of every call in a block if just one of them has
/// a total that is not cold. A function that makes a few thousand calls once
/// each, such as a list of clean-ups, would then absorb all their bodies.
static void dropColdCalls(FunctionSamples &Record, uint64_t Cold,
                          uint64_t Hot) {
  // LLVM 19 has no accessor that may change them.
  auto &Sites = const_cast<CallsiteSampleMap &>(Record.getCallsiteSamples());
  for (FunctionSamplesMap &Callees : make_second_range(Sites)) {
    for (auto It = Callees.begin(); It != Callees.end();) {
      FunctionSamples &Callee = It->second;
      if (Callee.getHeadSamplesEstimate() <= Cold &&
          Callee.getTotalSamples() < Hot) {
        It = Callees.erase(It);
      } else {
        dropColdCalls(Callee, Cold, Hot);
        ++It;
      }
    }
  }
}

SampleProfileMap SampleProfile::recordsFor(const Definitions &Module) const {
  // The loader deals with whatever is nested in a record of the module's own.
  DenseSet<const Instance *> Own;
  for (const auto &[Name, IsEmitted] : Module)
    if (ArrayRef<const Instance *> All = instancesOf(Name); IsEmitted)
      Own.insert(All.begin(), All.end());
  auto IsInsideModule = [&](const Instance *I) {
    while ((I = I->Caller))
      if (Own.contains(I))
        return true;
    return false;
  };

  SampleProfileMap Records;
  for (StringRef Name : Module.keys()) {
    for (const Instance *I : instancesOf(Name)) {
      if (IsInsideModule(I))
        continue;
      FunctionSamples &Record =
          Records.create(SampleContext(I->Samples->getFunction()));
      Record.merge(*I->Samples);
      if (I->Caller)
        Record.addHeadSamples(I->Samples->getHeadSamplesEstimate());
    }
  }
  // Only with a plain profile are the counts later taken from the whole
  // profile, so only then can records be dropped without losing them.
  if (isPlain()) {
    const SummaryEntryVector &Rows = Summary->getDetailedSummary();
    uint64_t Cold = ProfileSummaryBuilder::getColdCountThreshold(Rows);
    uint64_t Hot = ProfileSummaryBuilder::getHotCountThreshold(Rows);
    for (FunctionSamples &Record : make_second_range(Records))
      dropColdCalls(Record, Cold, Hot);
  }
  // A file with no record cannot say that it has probes.
  Records.create(SampleContext(Placeholder));
  return Records;
}

SampleProfileMap SampleProfile::contextsFor(const Definitions &Module) const {
  SampleProfileMap Records;
  for (StringRef Name : Module.keys())
    if (auto It = ContextsThrough.find(FunctionId(Name).getHashCode());
        It != ContextsThrough.end())
      for (const FunctionSamples *Samples : It->second)
        Records.try_emplace(Samples->getContext(), *Samples);
  static const SampleContextFrame Nowhere(FunctionId(Placeholder), {0, 0});
  Records.create(SampleContext(SampleContextFrames(Nowhere)));
  return Records;
}

std::unique_ptr<MemoryBuffer>
SampleProfile::slice(const Definitions &Module) const {
  ProfileSymbolList NeverRan;
  for (StringRef Name : Module.keys())
    if (neverRan(Name))
      NeverRan.add(Name);
  // The loader repeats more inlining if there is a list, so never leave it
  // empty.
  NeverRan.add(Placeholder);
  return write(ContextsThrough.empty() ? recordsFor(Module)
                                       : contextsFor(Module),
               Symbols ? &NeverRan : nullptr, Path);
}
