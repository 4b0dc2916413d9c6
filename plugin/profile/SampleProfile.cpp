//===- SampleProfile.cpp - The profile of a whole program -----------------===//

#include "plugin/profile/SampleProfile.h"
#include "plugin/profile/HomeNote.h"
#include "plugin/profile/ProfileFile.h"
#include "plugin/profile/Refit.h"
#include "plugin/profile/RustNames.h"
#include "plugin/profile/Scale.h"
#include "plugin/profile/SizeNote.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

namespace {

/// Captures the reader's first diagnostic, which would otherwise end the
/// process.
struct FirstComplaint : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &DI) override {
    const auto *Sample = dyn_cast<DiagnosticInfoSampleProfile>(&DI);
    if (Sample && Sample->getLineNum() && Message.empty())
      Message = "line " + utostr(Sample->getLineNum()) + ": " +
                Sample->getMsg().str();
    return true;
  }

  std::string Message;
};

} // namespace

Expected<std::unique_ptr<SampleProfile>> SampleProfile::read(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> File = loadProfileFile(Path);
  if (!File)
    return createFileError(Path, File.takeError());
  return read(std::move(*File));
}

Expected<std::unique_ptr<SampleProfile>>
SampleProfile::read(std::unique_ptr<MemoryBuffer> File) {
  std::unique_ptr<SampleProfile> Profile(new SampleProfile);
  Profile->Path = File->getBufferIdentifier();
  Profile->Digest = utohexstr(xxh3_64bits(File->getBuffer()));
  if (Error E = Profile->parse(std::move(File)))
    return createFileError(Profile->Path, std::move(E));
  return Profile;
}

/// Sets all of LLVM's process-wide flags for the kind of profile. Each of
/// LLVM's readers sets only some of them.
static void publishKind(const SampleProfileReader &Reader) {
  FunctionSamples::ProfileIsCS = Reader.profileIsCS();
  FunctionSamples::ProfileIsProbeBased = Reader.profileIsProbeBased();
  FunctionSamples::ProfileIsPreInlined = Reader.profileIsPreInlined();
  FunctionSamples::ProfileIsFS = Reader.profileIsFS();
  FunctionSamples::UseMD5 = Reader.useMD5();
  // LLVM's writer does not look for the .__uniq suffix in names that it hashes.
  // Without this flag, the loader would then skip every static function.
  if (Reader.getFormat() != SPF_Ext_Binary || Reader.useMD5())
    FunctionSamples::HasUniqSuffix = true;
}

/// Whether the summary in a file is consistent with one that was computed from
/// the records that were read.
static bool agree(const ProfileSummary &Written, const ProfileSummary &Read) {
  // Writers differ in which inlined records they count.
  return Written.getNumFunctions() == Read.getNumFunctions() &&
         Written.getMaxFunctionCount() == Read.getMaxFunctionCount() &&
         (Written.getNumCounts() != Read.getNumCounts() ||
          Written.getTotalCount() == Read.getTotalCount());
}

/// If a file has metadata for an inlined call that has no record, LLVM's reader
/// creates a record without a name.
static bool hasNamelessCallee(const SampleProfile::Instance &I) {
  for (const auto &[Loc, Callees] : I.Samples->getCallsiteSamples())
    for (const auto &[Name, Callee] : Callees)
      if (Name != Callee.getFunction())
        return true;
  return false;
}

static bool hasAnyCount(const SampleProfile::Instance &I) {
  return I.Samples->getTotalSamples() || I.Samples->getHeadSamples() ||
         any_of(make_second_range(I.Samples->getBodySamples()),
                [](const SampleRecord &Line) {
                  return Line.getSamples() || Line.getCallTargetSum();
                });
}

Error SampleProfile::runReader(std::unique_ptr<MemoryBuffer> File) {
  auto Handler = std::make_unique<FirstComplaint>();
  const std::string &Complaint = Handler->Message;
  Context.setDiagnosticHandler(std::move(Handler));

  auto Created =
      SampleProfileReader::create(File, Context, *vfs::getRealFileSystem());
  if (!Created)
    return damagedError(Created.getError().message());
  Reader = std::move(*Created);
  // Only the totals of a text profile can overflow, and scaling repairs them.
  std::error_code EC = Reader->read();
  if (EC && EC != sampleprof_error::counter_overflow)
    return Complaint.empty() ? damagedError(EC.message())
                             : createStringError(Twine(Complaint));
  publishKind(*Reader);
  // This reader has just made a summary, which is the costliest part of
  // reading.
  if (!EC && Reader->getFormat() == SPF_Text)
    Summary = std::make_unique<ProfileSummary>(Reader->getSummary());
  return Error::success();
}

static std::vector<std::string> namesIn(ProfileSymbolList *List) {
  // The list has no iterators.
  std::string Joined;
  raw_string_ostream OS(Joined);
  if (List)
    cantFail(errorCodeToError(List->write(OS)));
  std::vector<std::string> Names;
  for (StringRef Name : split(Joined, '\0'))
    if (!Name.empty())
      Names.emplace_back(Name);
  return Names;
}

/// Splits the profile's list of symbols into function names and notes.
Error SampleProfile::takeSymbols() {
  // Recordings of several builds of one binary may have been merged.
  StringMap<uint64_t> Sizes;
  for (StringRef Name : namesIn(Reader->getProfileSymbolList().get())) {
    if (std::optional<SizeNote> Note = SizeNote::parse(Name)) {
      Sizes[Note->Binary] = std::max(Sizes[Note->Binary], Note->Bytes);
      continue;
    }
    if (std::optional<HomeNote> Note = HomeNote::parse(Name)) {
      Homes[Note->Binary].insert(Note->Function);
      continue;
    }
    if (std::optional<InstanceNote> Note = InstanceNote::parse(Name)) {
      RustInstances[Note->Function] = Note->Instance;
      continue;
    }
    if (Name.starts_with(ValueNote::Prefix)) {
      std::optional<ValueNote> Note = ValueNote::parse(Name);
      if (!Note)
        return damagedError("one of its notes of values is malformed");
      Values.add(*Note);
      continue;
    }
    if (RunNotes::isNote(Name)) {
      if (!Runs.add(Name))
        return damagedError("one of its notes of a recording is malformed");
      continue;
    }
    if (!Symbols)
      Symbols = std::make_unique<ProfileSymbolList>();
    Symbols->add(Name, /*Copy=*/true);
  }
  for (const auto &Size : Sizes) {
    TextBytes += Size.second;
    Binaries.emplace_back(Size.getKey());
  }
  sort(Binaries);
  return Error::success();
}

void SampleProfile::summarise() {
  bool IsPartial = Summary && Summary->isPartialProfile();
  Summary = SampleProfileSummaryBuilder(ProfileSummaryBuilder::DefaultCutoffs)
                .computeSummaryForProfiles(Reader->getProfiles());
  Summary->setPartialProfile(IsPartial);
}

Error SampleProfile::parse(std::unique_ptr<MemoryBuffer> File) {
  if (Error E = cleanProfileFile(std::move(File)).moveInto(File))
    return E;
  if (Error E = runReader(std::move(File)))
    return E;
  if (Error E = takeSymbols())
    return E;

  SampleProfileMap &Records = Reader->getProfiles();
  if (!Summary)
    summarise();
  // The summary in a file is the nearest thing that it has to a checksum. With
  // contexts, it depends on the options of the tool that wrote it.
  bool HasSummary = Reader->getFormat() != SPF_Text;
  if (HasSummary && !Reader->profileIsCS() &&
      !agree(Reader->getSummary(), *Summary))
    return damagedError("its records do not add up to its summary");
  if (scaleCounts(Records, MaxCount))
    summarise();

  indexInstances(Records);
  if (any_of(Instances, hasNamelessCallee))
    return damagedError("it has metadata for a call that it lacks");
  if (isPlain())
    indexStatics();
  mergeSpellings();
  Summary->setPartialProfile(HasSummary &&
                             Reader->getSummary().isPartialProfile());
  if (!InstancesOf.empty() && Summary->getMaxCount())
    return Error::success();
  if (none_of(Instances, hasAnyCount))
    return noSamplesError();
  return createStringError(
      Summary->getMaxCount()
          ? "the profile has counts of lines, but every function's total is "
            "zero; give each the sum of its lines, or record with 'linktune "
            "record'"
          : "the profile has totals or counts of calls, but no line has a "
            "count, and those are what tell hot code from cold; make one with "
            "'linktune record' or 'linktune import'");
}

std::vector<std::string> SampleProfile::idleFunctions() const {
  std::vector<std::string> Names = namesIn(Symbols.get());
  erase_if(Names, [&](StringRef Name) { return hasSamples(Name); });
  return Names;
}

bool SampleProfile::isPlain() const {
  return !Reader || (!Reader->useMD5() && !Reader->profileIsCS() &&
                     !Reader->profileIsProbeBased() && !Reader->profileIsFS());
}

std::unique_ptr<SampleProfile>
SampleProfile::with(SampleProfileMap Records, ArrayRef<StringRef> Idle) const {
  std::unique_ptr<SampleProfile> Other(new SampleProfile);
  Other->Path = Path;
  Other->Digest = Digest;
  Other->Summary = std::make_unique<ProfileSummary>(*Summary);
  if (Symbols) {
    Other->Symbols = std::make_unique<ProfileSymbolList>();
    for (StringRef Name : Idle)
      Other->Symbols->add(Name, /*Copy=*/true);
  }
  Other->Derived = std::move(Records);
  Other->indexInstances(Other->Derived);
  return Other;
}

void SampleProfile::indexInstances(const SampleProfileMap &Records) {
  for (const auto &[Hash, Samples] : Records)
    Instances.push_back({&Samples, &Samples, nullptr});
  llvm::sort(Instances, [](const Instance &A, const Instance &B) {
    return A.Samples->getContext() < B.Samples->getContext();
  });
  // The list grows as it is walked, which iterators do not survive.
  for (size_t I = 0; I != Instances.size(); ++I) {
    const Instance &This = Instances[I];
    SampleContext &Where = This.Samples->getContext();
    if (!This.Samples->empty() &&
        !(This.Caller && Where.hasAttribute(ContextDuplicatedIntoBase)))
      InstancesOf[This.Samples->getGUID()].push_back(&This);
    for (const SampleContextFrame &Frame : Where.getContextFrames())
      ContextsThrough[Frame.Func.getHashCode()].push_back(This.Samples);
    for (const auto &[Loc, Callees] : This.Samples->getCallsiteSamples())
      for (const auto &[Name, Callee] : Callees)
        Instances.push_back({&Callee, This.Outermost, &This});
  }
}

void SampleProfile::indexStatics() {
  auto Add = [&](StringRef Name) {
    if (!StaticName::parse(Name))
      return;
    auto [Saved, IsNew] = StaticNames.insert(Name);
    if (!IsNew)
      return;
    StaticName Static = *StaticName::parse(Saved->getKey());
    Statics[Static.Identifier].push_back(Static);
    HasCSpellings |= Static.hasCSpelling();
    if (Static.isMangled())
      MangledTags.insert(fileTagOf(Static.Suffix));
  };
  for (const Instance &I : Instances)
    Add(I.Samples->getFunction().stringRef());
  for_each(idleFunctions(), Add);
}

static StringRef wholeName(const StaticName &Static) {
  return {Static.Stem.data(), Static.Stem.size() + Static.Suffix.size()};
}

/// A merged profile may have one static function under two spellings (see
/// Names.h). This moves all its samples to the C spelling.
void SampleProfile::mergeSpellings() {
  Renaming NewNames;
  for (const auto &Entry : Statics) {
    DenseMap<StringRef, StringRef> BySuffix;
    for (const StaticName &Static : Entry.second)
      if (Static.hasCSpelling())
        BySuffix[Static.Suffix] = wholeName(Static);
    for (const StaticName &Static : Entry.second)
      if (!Static.hasCSpelling() && BySuffix.contains(Static.Suffix) &&
          hasSamples(wholeName(Static)))
        NewNames[wholeName(Static)] = BySuffix[Static.Suffix];
  }
  if (NewNames.empty())
    return;
  SampleProfileMap Merged;
  for (const auto &[Hash, Samples] : Reader->getProfiles())
    addRenamed(Samples, NewNames, Merged);
  replaceRecords(std::move(Merged));
}

void SampleProfile::replaceRecords(SampleProfileMap New) {
  SampleProfileMap &Records = Reader->getProfiles() = std::move(New);
  scaleCounts(Records, MaxCount);
  summarise();
  Instances.clear();
  InstancesOf.clear();
  indexInstances(Records);
}

std::string SampleProfile::spellingOf(StringRef Name,
                                      bool MayLackPrototype) const {
  std::optional<StaticName> Own = StaticName::parse(Name);
  if (!Own || !isPlain() || hasSamples(Name))
    return Name.str();
  ArrayRef<StaticName> Namesakes;
  if (auto It = Statics.find(Own->Identifier); It != Statics.end())
    Namesakes = It->second;
  auto Matching = [&](auto Test) {
    return to_vector(make_filter_range(Namesakes, Test));
  };

  auto InSameFile = Matching([&](const StaticName &Other) {
    return Other.Suffix == Own->Suffix &&
           (Own->hasCSpelling() || Other.hasCSpelling());
  });
  if (InSameFile.size() == 1)
    return wholeName(InSameFile.front()).str();
  if (!Own->hasCSpelling() || !InSameFile.empty() || HasCSpellings)
    return Name.str();

  // The recorded program was not compiled with these names.
  if (fileTagOf(Name).empty())
    return (Own->Identifier + Own->Suffix).str();
  if (MayLackPrototype) {
    // Its tag was made without regard to prefix maps, or it had none.
    auto Unmapped = Matching([&](const StaticName &Other) {
      return !Other.isMangled() && !asOffshoot(wholeName(Other));
    });
    if (Unmapped.size() == 1 &&
        !MangledTags.contains(fileTagOf(Unmapped.front().Suffix)))
      return wholeName(Unmapped.front()).str();
    if (hasSamples(Own->Identifier))
      return Own->Identifier.str();
  }
  // Its file may have moved, and re-matching looks for a name of the same stem.
  if (!Namesakes.empty() && all_of(Namesakes, [&](const StaticName &Other) {
        return Other.Stem == Namesakes.front().Stem;
      }))
    return (Namesakes.front().Stem + Own->Suffix).str();
  return Name.str();
}

ArrayRef<const SampleProfile::Instance *>
SampleProfile::instancesOf(StringRef Name) const {
  auto It = InstancesOf.find(FunctionId(Name).getHashCode());
  if (It == InstancesOf.end())
    return {};
  return It->second;
}

bool SampleProfile::hasSamples(StringRef Name) const {
  return !instancesOf(Name).empty();
}
