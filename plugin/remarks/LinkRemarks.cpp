//===- LinkRemarks.cpp - Remarks about a whole link -----------------------===//

#include "plugin/remarks/LinkRemarks.h"
#include "plugin/Compat.h"
#include "plugin/profile/Match.h"
#include "plugin/profile/SampleProfile.h"
#include "plugin/remarks/Schema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/YAMLRemarkSerializer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::schema;

/// \p File without the ending that LLVM adds for a ThinLTO back end.
static StringRef fileStemOf(StringRef File) {
  SmallVector<StringRef, 2> Ending;
  return Regex(R"(\.thin\.[0-9]+\.(yaml|bitstream)?$)").match(File, &Ending)
             ? File.drop_back(Ending[0].size())
             : File;
}

StringRef SavedRemarks::stem() const { return fileStemOf(*Files.begin()); }

Error linktune::removeEarlierRemarks(const SavedRemarks &Saved) {
  using sys::path::filename;
  std::set<StringRef> Current = {filename(Saved.stem())};
  for (StringRef File : Saved.Files)
    Current.insert(filename(File));

  StringRef Folder = sys::path::parent_path(Saved.stem());
  std::error_code EC = sys::fs::remove(Saved.linkFile());
  if (EC)
    return createFileError(Saved.linkFile(), EC);
  for (sys::fs::directory_iterator It(Folder.empty() ? "." : Folder, EC), End;
       !EC && It != End; It.increment(EC)) {
    StringRef Name = filename(It->path());
    if (!Current.count(Name) && fileStemOf(Name) == filename(Saved.stem()))
      if (std::error_code Failure = sys::fs::remove(It->path()))
        return createFileError(It->path(), Failure);
  }
  return EC ? createFileError(Folder, EC) : Error::success();
}

/// "LEAST:RECORDS:SAMPLES" for each power of two that some count reaches.
static std::string histogramOf(const SampleProfile &Profile) {
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> Buckets;
  for (const SampleProfile::Instance &I : Profile.instances()) {
    for (const auto &[Loc, Record] : I.Samples->getBodySamples()) {
      auto &[Records, Samples] = Buckets[bit_floor(Record.getSamples())];
      ++Records;
      Samples += Record.getSamples();
    }
  }
  std::string Text;
  raw_string_ostream OS(Text);
  ListSeparator Space(" ");
  for (auto [Least, Sums] : Buckets)
    OS << Space << Least << ':' << Sums.first << ':' << Sums.second;
  return Text;
}

/// The symbols that the program at \p Path takes from shared libraries. To a
/// ThinLTO back end they look the same as those of objects that are not
/// bitcode.
static std::optional<std::string> sharedSymbolsOf(StringRef Path) {
  using namespace object;
  if (!sys::fs::is_regular_file(Path))
    return std::nullopt;
  auto File = expectedToOptional(ObjectFile::createObjectFile(Path));
  auto *ELF = File ? dyn_cast<ELFObjectFileBase>(File->getBinary()) : nullptr;
  if (!ELF || ELF->isRelocatableObject())
    return std::nullopt;
  SmallVector<StringRef> Names;
  for (ELFSymbolRef Symbol : ELF->getDynamicSymbolIterators())
    if (expectedToOptional(Symbol.getFlags()).value_or(0) &
        SymbolRef::SF_Undefined)
      Names.push_back(expectedToOptional(Symbol.getName()).value_or(""));
  return join(Names, " ");
}

using Keys = std::vector<std::pair<StringRef, std::string>>;

static void emit(remarks::RemarkSerializer &Out, StringRef Name,
                 StringRef Function, const Keys &Values) {
  remarks::Remark R;
  R.RemarkType = remarks::Type::Analysis;
  R.PassName = pass::Link;
  R.RemarkName = Name;
  R.FunctionName = Function;
  for (const auto &[Key, Value] : Values) {
    remarks::Argument &Arg = R.Args.emplace_back();
    Arg.Key = Key;
    Arg.Val = Value;
  }
  Out.emit(R);
}

Error linktune::writeLinkRemarks(const SavedRemarks &Saved, StringRef Output,
                                 const SampleProfile &Profile,
                                 const Match &Matched) {
  using Builder = ProfileSummaryBuilder;
  SummaryEntryVector Rows =
      ProfileSummary(Profile.summary()).getDetailedSummary();
  Keys OfLink = {{key::Output, Output.str()},
                 {key::Profile, Profile.path().str()},
                 {key::ProfileDigest, Profile.digest().str()},
                 {key::SawAllModules, toStringRef(Matched.SawAll).str()}};
  if (Matched.RecordedEnough)
    OfLink.emplace_back(key::RecordedEnough,
                        toStringRef(*Matched.RecordedEnough));
  for (std::string &Entry : Profile.runs().Times.entries())
    OfLink.emplace_back(key::Time, std::move(Entry));
  for (const std::string &Name : Profile.binaries())
    OfLink.emplace_back(key::SampledBinary, Name);
  if (Matched.HasRecordedName)
    OfLink.emplace_back(key::HasRecordedName, "true");
  if (Matched.IsAllOurs)
    OfLink.emplace_back(key::IsAllOurs, "true");
  // Required keys come last, so that a reader can detect a truncated remark.
  append_range(
      OfLink,
      Keys{{key::NumFunctions, utostr(Matched.Functions.size())},
           {key::NumDefinitions, utostr(Saved.NumDefinitions)},
           {key::CodeBytes, utostr(Saved.CodeBytes)},
           {key::HotCount, utostr(Builder::getHotCountThreshold(Rows))},
           {key::ColdCount, utostr(Builder::getColdCountThreshold(Rows))},
           {key::Histogram, histogramOf(Profile)}});
  return writeToOutput(Saved.linkFile(), [&](raw_ostream &OS) {
    auto Out = compat::makeSerializer<remarks::YAMLRemarkSerializer>(OS);
    for (const FunctionMatch &F : Matched.Functions)
      emit(Out, name::FunctionMatch, F.Name,
           {{key::Fit, nameOf(F.How).str()},
            {key::NumSamples, utostr(F.Samples)},
            {key::RecoveredSamples, utostr(F.Recovered)}});
    if (std::optional<std::string> Names = sharedSymbolsOf(Output))
      emit(Out, name::SharedSymbols, "(link)", {{key::Names, *Names}});
    // Last, so that a file that is cut short gives no verdict.
    emit(Out, name::Link, "(link)", OfLink);
    return Error::success();
  });
}
