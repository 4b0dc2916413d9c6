//===- SampleProfile.cpp - The profile of a whole program -----------------===//

#include "plugin/profile/SampleProfile.h"
#include "plugin/profile/ProfileFile.h"
#include "plugin/profile/Scale.h"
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

/// Keeps the reader's first complaint, which would otherwise end the process.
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

/// Sets what each of LLVM's readers sets only for some kinds of profile.
static void publishKind(const SampleProfileReader &Reader) {
  FunctionSamples::ProfileIsCS = Reader.profileIsCS();
  FunctionSamples::ProfileIsProbeBased = Reader.profileIsProbeBased();
  FunctionSamples::ProfileIsPreInlined = Reader.profileIsPreInlined();
  FunctionSamples::ProfileIsFS = Reader.profileIsFS();
  FunctionSamples::UseMD5 = Reader.useMD5();
  // LLVM's writer does not look for this suffix in names that it hashes, and
  // its loader would then pass over every static function.
  if (Reader.getFormat() != SPF_Ext_Binary || Reader.useMD5())
    FunctionSamples::HasUniqSuffix = true;
}

/// Whether the summary that was written with some records, and one made from
/// those that were read, can be of the same records.
static bool agree(const ProfileSummary &Written, const ProfileSummary &Read) {
  // Writers differ in which inlined records they count.
  return Written.getNumFunctions() == Read.getNumFunctions() &&
         Written.getMaxFunctionCount() == Read.getMaxFunctionCount() &&
         (Written.getNumCounts() != Read.getNumCounts() ||
          Written.getTotalCount() == Read.getTotalCount());
}

/// Metadata for a call that has no record leaves one without a name.
static bool hasNamelessCallee(const SampleProfile::Instance &I) {
  for (const auto &[Loc, Callees] : I.Samples->getCallsiteSamples())
    for (const auto &[Name, Callee] : Callees)
      if (Name != Callee.getFunction())
        return true;
  return false;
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
  // Only the totals of a text profile can overflow, and scaling mends them.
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

Error SampleProfile::parse(std::unique_ptr<MemoryBuffer> File) {
  if (Error E = cleanProfileFile(std::move(File)).moveInto(File))
    return E;
  if (Error E = runReader(std::move(File)))
    return E;
  Symbols = Reader->getProfileSymbolList();

  SampleProfileMap &Records = Reader->getProfiles();
  auto Summarise = [&] {
    Summary = SampleProfileSummaryBuilder(ProfileSummaryBuilder::DefaultCutoffs)
                  .computeSummaryForProfiles(Records);
  };
  if (!Summary)
    Summarise();
  // The summary in a file is the nearest thing that it has to a checksum. With
  // contexts, it depends on the options of the tool that wrote it.
  bool HasSummary = Reader->getFormat() != SPF_Text;
  if (HasSummary && !Reader->profileIsCS() &&
      !agree(Reader->getSummary(), *Summary))
    return damagedError("its records do not add up to its summary");
  if (scaleCounts(Records, MaxCount))
    Summarise();
  Summary->setPartialProfile(HasSummary &&
                             Reader->getSummary().isPartialProfile());

  indexInstances(Records);
  if (any_of(Instances, hasNamelessCallee))
    return damagedError("it has metadata for a call that it lacks");
  if (InstancesOf.empty() || !Summary->getMaxCount())
    return noSamplesError();
  return Error::success();
}

bool SampleProfile::isPlain() const {
  return !Reader || (!Reader->useMD5() && !Reader->profileIsCS() &&
                     !Reader->profileIsProbeBased() && !Reader->profileIsFS());
}

std::vector<std::string> SampleProfile::idleFunctions() const {
  // The list has no iterators.
  std::string Joined;
  raw_string_ostream OS(Joined);
  if (Symbols)
    cantFail(errorCodeToError(Symbols->write(OS)));
  std::vector<std::string> Names;
  for (StringRef Name : split(Joined, '\0'))
    if (!Name.empty() && !hasSamples(Name))
      Names.emplace_back(Name);
  return Names;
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
