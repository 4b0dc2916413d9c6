//===- Summary.cpp - Profile summaries as metadata ------------------------===//

#include "plugin/profile/Summary.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"
#include "llvm/ProfileData/ProfileCommon.h"

using namespace llvm;
using namespace linktune;

namespace {

/// What one layout calls each field. An empty name is a field that it lacks.
struct Layout {
  StringRef Total, Max, MaxInternal, MaxFunction, NumCounts;
};

constexpr Layout Current = {"TotalCount", "MaxCount", "MaxInternalCount",
                            "MaxFunctionCount", "NumCounts"};
constexpr Layout OriginalInstr = {"TotalCount", "MaxBlockCount",
                                  "MaxInternalBlockCount", "MaxFunctionCount",
                                  "NumBlocks"};
constexpr Layout OriginalSample = {"TotalSamples", "MaxSamplesPerLine", "",
                                   "MaxHeadSamples", "NumLinesWithSamples"};

/// By ProfileSummary::Kind.
constexpr StringLiteral FormatNames[] = {"InstrProf", "CSInstrProf",
                                         "SampleProfile"};

/// Reads the fields of a summary. After a fault it returns zeros, and keeps
/// the first fault for read() to report.
class SummaryReader {
public:
  Expected<ProfileSummary> read(const Metadata *MD);

private:
  void fail(const Twine &Message) {
    if (Fault.empty())
      Fault = Message.str();
  }
  void collectFields(const Metadata *MD);
  const Metadata *field(StringRef Key);
  uint64_t integer(const Metadata *MD, const Twine &Name, unsigned Bits);
  uint64_t integer(StringRef Key, unsigned Bits = 64) {
    return Key.empty() ? 0 : integer(field(Key), "'" + Key + "'", Bits);
  }
  ProfileSummary::Kind kind();
  double partialRatio();
  SummaryEntryVector rows();

  StringMap<const Metadata *> Fields;
  std::string Fault;
};

} // namespace

void SummaryReader::collectFields(const Metadata *MD) {
  const auto *Tuple = dyn_cast_or_null<MDTuple>(MD);
  if (!Tuple)
    return fail("it is not a tuple that starts with 'ProfileFormat'");
  for (auto [Index, Op] : enumerate(Tuple->operands())) {
    const auto *Pair = dyn_cast_or_null<MDTuple>(Op.get());
    const auto *Key = Pair && Pair->getNumOperands()
                          ? dyn_cast_or_null<MDString>(Pair->getOperand(0))
                          : nullptr;
    if (!Key)
      return fail("field " + Twine(Index + 1) + " has no key");
    if (Pair->getNumOperands() != 2)
      return fail("'" + Key->getString() + "' must have one value");
    if (!Fields.try_emplace(Key->getString(), Pair->getOperand(1).get()).second)
      return fail("'" + Key->getString() + "' appears twice");
  }
}

const Metadata *SummaryReader::field(StringRef Key) {
  if (!Fields.contains(Key))
    fail("'" + Key + "' is missing");
  return Fields.lookup(Key);
}

uint64_t SummaryReader::integer(const Metadata *MD, const Twine &Name,
                                unsigned Bits) {
  const auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(MD);
  if (Value && Value->getValue().isIntN(Bits))
    return Value->getZExtValue();
  fail(Name + " is not an integer of at most " + Twine(Bits) + " bits");
  return 0;
}

ProfileSummary::Kind SummaryReader::kind() {
  const auto *Name = dyn_cast_or_null<MDString>(field("ProfileFormat"));
  const auto *It = find(FormatNames, Name ? Name->getString() : "");
  if (It != std::end(FormatNames))
    return ProfileSummary::Kind(It - FormatNames);
  fail("'ProfileFormat' is not SampleProfile, InstrProf or CSInstrProf");
  return ProfileSummary::PSK_Sample;
}

double SummaryReader::partialRatio() {
  if (!Fields.contains("PartialProfileRatio"))
    return 0;
  const auto *Ratio =
      mdconst::dyn_extract_or_null<ConstantFP>(field("PartialProfileRatio"));
  if (Ratio && Ratio->getType()->isDoubleTy())
    return Ratio->getValueAPF().convertToDouble();
  fail("'PartialProfileRatio' is not a double");
  return 0;
}

SummaryEntryVector SummaryReader::rows() {
  SummaryEntryVector Rows;
  const auto *List = dyn_cast_or_null<MDTuple>(field("DetailedSummary"));
  if (!List) {
    fail("'DetailedSummary' is not a list of rows");
    return Rows;
  }
  for (auto [Index, Op] : enumerate(List->operands())) {
    std::string Name = "'DetailedSummary' row " + std::to_string(Index + 1);
    const auto *Row = dyn_cast_or_null<MDTuple>(Op.get());
    if (!Row || Row->getNumOperands() != 3) {
      fail(Name + " is not (cutoff, least count, number of counts)");
      break;
    }
    uint64_t Cutoff = integer(Row->getOperand(0), "the cutoff of " + Name, 32);
    uint64_t Least = integer(Row->getOperand(1), "the count of " + Name, 64);
    uint64_t Number = integer(Row->getOperand(2), "the number of " + Name, 32);
    if (Cutoff > uint64_t(ProfileSummary::Scale))
      fail("the cutoff of " + Name + " is over a million");
    if (!Rows.empty() && Cutoff < Rows.back().Cutoff)
      fail("the cutoff of " + Name + " is below that of the row before");
    Rows.emplace_back(Cutoff, Least, Number);
  }
  // ProfileSummaryInfo aborts if no row reaches the cutoff for cold code.
  uint32_t Coldest = ProfileSummaryBuilder::DefaultCutoffs.back();
  if (Rows.empty() || Rows.back().Cutoff < Coldest)
    fail("'DetailedSummary' has no row for the cutoff " + Twine(Coldest));
  return Rows;
}

Expected<ProfileSummary> SummaryReader::read(const Metadata *MD) {
  collectFields(MD);
  ProfileSummary::Kind Kind = kind();
  const Layout &Original =
      Kind == ProfileSummary::PSK_Sample ? OriginalSample : OriginalInstr;
  const Layout &Names =
      Fields.contains(Original.Max) || Fields.contains(Original.NumCounts)
          ? Original
          : Current;

  uint64_t Total = integer(Names.Total);
  uint64_t Max = integer(Names.Max);
  uint64_t MaxInternal = integer(Names.MaxInternal);
  uint64_t MaxFunction = integer(Names.MaxFunction);
  uint32_t NumCounts = integer(Names.NumCounts, 32);
  uint32_t NumFunctions = integer("NumFunctions", 32);
  bool Partial =
      Fields.contains("IsPartialProfile") && integer("IsPartialProfile");
  double Ratio = partialRatio();
  SummaryEntryVector Rows = rows();
  if (!Fault.empty())
    return createStringError("malformed profile summary: " + Twine(Fault));
  return ProfileSummary(Kind, Rows, Total, Max, MaxInternal, MaxFunction,
                        NumCounts, NumFunctions, Partial, Ratio);
}

Expected<ProfileSummary> linktune::readSummary(const Metadata *MD) {
  return SummaryReader().read(MD);
}

void linktune::printSummary(ProfileSummary Summary, raw_ostream &OS) {
  const SummaryEntryVector &Rows = Summary.getDetailedSummary();
  OS << "ProfileFormat: " << FormatNames[Summary.getKind()]
     << "\nTotalCount: " << Summary.getTotalCount()
     << "\nMaxCount: " << Summary.getMaxCount()
     << "\nMaxInternalCount: " << Summary.getMaxInternalCount()
     << "\nMaxFunctionCount: " << Summary.getMaxFunctionCount()
     << "\nNumCounts: " << Summary.getNumCounts()
     << "\nNumFunctions: " << Summary.getNumFunctions()
     << "\nIsPartialProfile: " << Summary.isPartialProfile()
     << "\nHotThreshold: " << ProfileSummaryBuilder::getHotCountThreshold(Rows)
     << "\nColdThreshold: "
     << ProfileSummaryBuilder::getColdCountThreshold(Rows) << '\n';
  for (const ProfileSummaryEntry &Row : Rows)
    OS << "Cutoff " << Row.Cutoff << ": " << Row.NumCounts
       << " counts of at least " << Row.MinCount << '\n';
}
