//===- Outputs.cpp - Whether two builds behave alike ----------------------===//

#include "tools/try/Outputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune::trial;

static constexpr size_t MaxTexts = 12, MaxTextBytes = 1 << 22;
/// An output that varies only now and then may do so in the other build first,
/// but hardly this often and never in twice as many runs of the baseline.
static constexpr unsigned ConvincingRuns = 4;

void Versions::add(StringRef Text) {
  Version &V = Seen[xxh3_64bits(Text)];
  if (V.Runs++ || Seen.size() > MaxTexts)
    return;
  V.Text = Text.take_front(MaxTextBytes);
  V.IsWhole = Text.size() <= MaxTextBytes;
}

static bool isNumber(StringRef Word) {
  return !Word.empty() && (isDigit(Word.front()) || Word.front() == '-');
}

/// Splits numbers, with their signs and points, from runs of letters and from
/// single marks. White space is left out.
static std::vector<StringRef> splitWords(StringRef Text) {
  std::vector<StringRef> Words;
  while (!(Text = Text.ltrim()).empty()) {
    size_t End = 1;
    if (isNumber(Text))
      End = Text.find_first_not_of("0123456789.", 1);
    else if (isAlpha(Text.front()))
      End = Text.find_if_not(isAlpha);
    Words.push_back(Text.take_front(End));
    Text = Text.substr(End);
  }
  return Words;
}

/// Whether the number at \p At reads as a duration or a rate, as in "1.5 ms",
/// "time: 3" and "80 MB/s".
static bool isTiming(ArrayRef<StringRef> Words, size_t At) {
  static constexpr StringLiteral Units[] = {
      "s",      "ms",      "us",           "ns",          "sec",
      "secs",   "msec",    "usec",         "cpu",         "user",
      "system", "seconds", "milliseconds", "microseconds"};
  static constexpr StringLiteral Labels[] = {
      "time", "elapsed", "took", "real", "user", "sys", "seconds"};
  auto Is = [&](size_t I, ArrayRef<StringLiteral> List) {
    return I < Words.size() && is_contained(List, Words[I].lower());
  };
  return Is(At + 1, Units) || (Is(At + 2, {"/", "per"}) && Is(At + 3, Units)) ||
         Is(At - 1, Labels) || (Is(At - 1, {":", "="}) && Is(At - 2, Labels));
}

/// The words of \p Text but for timings, which a faster build must change.
static std::vector<StringRef> untimedWords(StringRef Text) {
  std::vector<StringRef> Words = splitWords(Text), Untimed;
  for (auto [At, Word] : enumerate(Words))
    if (!isNumber(Word) || !isTiming(Words, At))
      Untimed.push_back(Word);
  return Untimed;
}

namespace {

/// How often each word comes in the texts of one build.
class WordCounts {
public:
  explicit WordCounts(const Versions &Build) {
    for (const Versions::Version &V : make_second_range(Build.Seen)) {
      if (!V.Text)
        continue;
      StringMap<unsigned> InText;
      for (StringRef Word : untimedWords(*V.Text))
        ++InText[Word];
      for (const auto &[Word, Count] : InText) {
        Tally &T = Words[Word];
        T.Least = std::min(T.Least, Count);
        T.Most = std::max(T.Most, Count);
        ++T.Texts;
      }
      ++Texts;
      Runs += V.Runs;
    }
  }

  /// The least and the most times that \p Word comes in a text.
  std::pair<unsigned, unsigned> range(StringRef Word) const {
    Tally T = Words.lookup(Word);
    return {T.Texts == Texts ? T.Least : 0, T.Most};
  }

  /// The runs that those texts stand for.
  unsigned Runs = 0;

private:
  struct Tally {
    unsigned Least = UINT_MAX, Most = 0, Texts = 0;
  };
  StringMap<Tally> Words;
  unsigned Texts = 0;
};

} // namespace

/// Finds a word that the baseline always gives so many times, and the other
/// build never does. A new number may only stand for another that varies.
static std::optional<std::string> findChangedWord(const Versions &Baseline,
                                                  const Versions &Other,
                                                  const Agreement &Texts) {
  WordCounts Before(Baseline), After(Other);
  if (Before.Runs < ConvincingRuns || After.Runs < ConvincingRuns)
    return std::nullopt;
  for (StringRef Text : {StringRef(Texts.Expected), StringRef(Texts.Found)})
    for (StringRef Word : untimedWords(Text)) {
      auto [Count, Most] = Before.range(Word);
      auto [LeastAfter, MostAfter] = After.range(Word);
      if (Count == Most && (Count < LeastAfter || Count > MostAfter) &&
          (Count || !isNumber(Word)))
        return formatv("'{0}' comes {1} in every run of the baseline, and {2} "
                       "in the other build's",
                       Word.take_front(60),
                       Count == 1 ? "once" : utostr(Count) + " times",
                       !MostAfter          ? "never"
                       : Count > MostAfter ? "less often"
                                           : "more often");
    }
  return std::nullopt;
}

static Agreement compareOutput(const Versions &Baseline,
                               const Versions &Other) {
  const Versions::Version &Usual = Baseline.Seen.front().second;
  Agreement A;
  A.Expected = *Usual.Text;
  unsigned Runs = 0, OddRuns = 0;
  bool OnlyTimings = true;
  for (const auto &[Digest, V] : Other.Seen) {
    Runs += V.Runs;
    if (Baseline.Seen.count(Digest))
      continue;
    if (!OddRuns)
      A.Found = V.Text.value_or("");
    OddRuns += V.Runs;
    if (V.Text && OnlyTimings)
      OnlyTimings = Usual.IsWhole && V.IsWhole && *V.Text != A.Expected &&
                    untimedWords(*V.Text) == untimedWords(A.Expected) &&
                    splitWords(*V.Text) != splitWords(A.Expected);
  }

  if (Baseline.Seen.size() > 1) {
    std::optional<std::string> Reason = findChangedWord(Baseline, Other, A);
    A.How = Reason ? Agreement::Changed : Agreement::Varies;
    A.Reason = Reason.value_or("");
  } else if (OddRuns && OnlyTimings) {
    A.How = Agreement::Unclear;
    A.Reason = "it differs only in numbers that read as timings";
  } else if (OddRuns) {
    A.How = OddRuns < ConvincingRuns ? Agreement::Unclear : Agreement::Changed;
    A.Reason = formatv("it differed in {0} of {1} runs, and was the same in "
                       "all {2} of the baseline",
                       OddRuns, Runs, Usual.Runs);
  }
  return A;
}

Agreement linktune::trial::compare(const Behaviour &Baseline,
                                   const Behaviour &Other) {
  Agreement Worst;
  for (const auto &[Name, Output] : Baseline) {
    Agreement A = compareOutput(Output, Other.at(Name));
    if (A.How > Worst.How)
      Worst = A;
    if (A.How == Worst.How)
      Worst.Names.push_back(Name);
  }
  return Worst;
}

StringRef Agreement::word() const {
  static constexpr StringLiteral Words[] = {"same", "varies", "unclear",
                                            "changed"};
  return Words[How];
}
