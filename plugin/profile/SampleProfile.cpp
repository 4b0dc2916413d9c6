//===- SampleProfile.cpp - The profile of a whole program -----------------===//

#include "plugin/profile/SampleProfile.h"
#include "plugin/profile/ProfileFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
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
  // A copy, not a mapping: a recording may replace the file during the link.
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/true,
                                    /*IsVolatile=*/true);
  if (!File)
    return createFileError(
        Path, createStringError("cannot read the profile: " +
                                Twine(File.getError().message()) +
                                "; name a file that 'linktune record' wrote"));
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

Error SampleProfile::parse(std::unique_ptr<MemoryBuffer> File) {
  if (Error E = cleanProfileFile(std::move(File)).moveInto(File))
    return E;

  auto Handler = std::make_unique<FirstComplaint>();
  const std::string &Complaint = Handler->Message;
  Context.setDiagnosticHandler(std::move(Handler));
  auto Damaged = [&](std::error_code EC) {
    if (!Complaint.empty())
      return createStringError(Twine(Complaint));
    return createStringError("the profile is damaged (" + Twine(EC.message()) +
                             "); copy or record it again");
  };

  auto Created =
      SampleProfileReader::create(File, Context, *vfs::getRealFileSystem());
  if (!Created)
    return Damaged(Created.getError());
  Reader = std::move(*Created);
  // The reader believes the section table, and would read past the end.
  if (Reader->getFormat() == SPF_Ext_Binary) {
    auto &Sections = static_cast<SampleProfileReaderExtBinary &>(*Reader);
    if (Sections.getFileSize() > Reader->getBuffer()->getBufferSize())
      return Damaged(sampleprof_error::truncated);
    if (!Sections.getSectionSize(SecProfSummary))
      return Damaged(sampleprof_error::malformed);
  }
  if (std::error_code EC = Reader->read())
    return Damaged(EC);

  Symbols = Reader->getProfileSymbolList();
  summarise();
  if (Error E = scaleCounts())
    return E;
  indexInstances(Reader->getProfiles());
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

/// The summary in a file is not used, as it may be damaged or out of date.
void SampleProfile::summarise() {
  Summary = SampleProfileSummaryBuilder(ProfileSummaryBuilder::DefaultCutoffs)
                .computeSummaryForProfiles(Reader->getProfiles());
  Summary->setPartialProfile(Reader->getSummary().isPartialProfile());
}

/// Divides every count, rounding up so that what ran is never taken for dead.
static FunctionSamples divide(const FunctionSamples &From, uint64_t Divisor) {
  auto Scale = [&](uint64_t N) { return N / Divisor + (N % Divisor != 0); };
  FunctionSamples To;
  To.setContext(From.getContext());
  To.addTotalSamples(Scale(From.getTotalSamples()));
  To.addHeadSamples(Scale(From.getHeadSamples()));
  for (const auto &[Loc, Record] : From.getBodySamples()) {
    To.addBodySamples(Loc.LineOffset, Loc.Discriminator,
                      Scale(Record.getSamples()));
    for (const auto &[Target, Count] : Record.getCallTargets())
      To.addCalledTargetSamples(Loc.LineOffset, Loc.Discriminator, Target,
                                Scale(Count));
  }
  for (const auto &[Loc, Callees] : From.getCallsiteSamples())
    for (const auto &[Name, Callee] : Callees)
      To.functionSamplesAt(Loc)[Name] = divide(Callee, Divisor);
  return To;
}

Error SampleProfile::scaleCounts() {
  uint64_t Largest =
      std::max(Summary->getMaxCount(), Summary->getMaxFunctionCount());
  if (Largest <= MaxCount)
    return Error::success();
  if (!isPlain()) {
    if (isUInt<32>(Largest))
      return Error::success();
    return createStringError("a count overflows LLVM's 32-bit weights, and "
                             "this kind of profile cannot be scaled; merge "
                             "fewer runs");
  }

  for (auto &[Hash, Samples] : Reader->getProfiles())
    Samples = divide(Samples, Largest / MaxCount + 1);
  summarise();
  return Error::success();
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
    if (!This.Samples->empty())
      InstancesOf[This.Samples->getGUID()].push_back(&This);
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

std::unique_ptr<MemoryBuffer> SampleProfile::whole() const {
  return MemoryBuffer::getMemBuffer(Reader->getBuffer()->getMemBufferRef());
}

std::unique_ptr<MemoryBuffer>
SampleProfile::slice(const Definitions &Module) const {
  if (!isPlain())
    return whole();

  // The loader deals with whatever is nested in a record of the module's own.
  auto IsInsideModule = [&](const Instance *I) {
    while ((I = I->Caller))
      if (Module.lookup(I->Samples->getFunction().stringRef()))
        return true;
    return false;
  };

  SampleProfileMap Records;
  ProfileSymbolList NeverRan;
  for (StringRef Name : Module.keys()) {
    if (neverRan(Name))
      NeverRan.add(Name);
    for (const Instance *I : instancesOf(Name)) {
      if (IsInsideModule(I))
        continue;
      FunctionSamples &Record = Records.create(SampleContext(Name));
      Record.merge(*I->Samples);
      if (I->Caller)
        Record.addHeadSamples(I->Samples->getHeadSamplesEstimate());
    }
  }

  // Reading a file sets a process-wide flag by whether any name in it has this
  // suffix. Back ends run side by side, so all slices must agree on it.
  if (FunctionSamples::HasUniqSuffix)
    Records.create(SampleContext(FunctionSamples::UniqSuffix));

  SmallString<0> Bytes;
  std::unique_ptr<raw_ostream> OS =
      std::make_unique<raw_svector_ostream>(Bytes);
  auto Writer = cantFail(
      errorOrToExpected(SampleProfileWriter::create(OS, SPF_Ext_Binary)));
  // The loader repeats more inlining if there is a list, so never leave it
  // empty.
  NeverRan.add(FunctionSamples::UniqSuffix);
  if (Symbols)
    Writer->setProfileSymbolList(&NeverRan);
  cantFail(errorCodeToError(Writer->write(Records)));
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes), Path);
}
