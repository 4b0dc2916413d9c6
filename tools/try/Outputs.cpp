//===- Outputs.cpp - Whether two builds behave alike ----------------------===//

#include "tools/try/Outputs.h"
#include "tools/support/Text.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

/// The number of runs that must differ before an output counts as changed. An
/// output that varies rarely may happen to do so only in the other build. But
/// it is unlikely to do so this often, and never in the baseline, which runs
/// twice as many times.
static constexpr unsigned ConvincingRuns = 4;

void Versions::add(StringRef Text, bool IsSample) {
  Version &V = Seen[xxh3_64bits(Text)];
  ++V.Runs;
  V.Samples += IsSample;
  if (V.Text || (!IsSample && Seen.size() > 2))
    return;
  V.Text = Text.take_front(MaxTextBytes);
  V.IsWhole = Text.size() <= MaxTextBytes;
}

/// Any word with a digit counts as a number, so addresses and hashes do too.
static bool isNumber(StringRef Word) { return any_of(Word, isDigit); }

/// Splits \p Text into words: names, numbers such as -1.5 and 0:03, and single
/// punctuation marks. Spaces are dropped, and a newline is a word.
static std::vector<StringRef> splitWords(StringRef Text) {
  std::vector<StringRef> Words;
  while (!(Text = Text.ltrim(" \t\r")).empty()) {
    size_t End = 1;
    auto Joins = [&](size_t At) {
      return StringRef("-.:").contains(Text[At]) && At + 1 < Text.size() &&
             isDigit(Text[At + 1]) && (!At || isDigit(Text[At - 1]));
    };
    if (isAlnum(Text[0]) || Joins(0))
      while (End < Text.size() && (isAlnum(Text[End]) || Joins(End)))
        ++End;
    Words.push_back(Text.take_front(End));
    Text = Text.substr(End);
  }
  return Words;
}

/// Whether the number at \p At reads as a duration or a rate, as in "1.5ms",
/// "wall time: 3", "0:03" and "80 MB/s".
static bool isTiming(ArrayRef<StringRef> Words, size_t At) {
  static constexpr StringLiteral Units[] = {
      "s",      "ms",     "us",      "ns",           "sec",
      "secs",   "msec",   "usec",    "cpu",          "user",
      "system", "second", "seconds", "milliseconds", "microseconds"};
  static constexpr StringLiteral Labels[] = {
      "time", "elapsed", "took", "duration", "wall",
      "real", "user",    "sys",  "cpu",      "seconds"};
  auto Is = [&](size_t I, ArrayRef<StringLiteral> List) {
    return I < Words.size() && is_contained(List, Words[I].lower());
  };
  return Words[At].contains(':') ||
         is_contained(Units, Words[At].ltrim("0123456789.m")) ||
         Is(At + 1, Units) || (Is(At + 2, {"/", "per"}) && Is(At + 3, Units)) ||
         Is(At - 1, Labels) || (Is(At - 1, {":", "="}) && Is(At - 2, Labels));
}

/// The words of \p Text, with each timing replaced by a placeholder. A faster
/// build is expected to print other timings.
static std::vector<StringRef> untimedWords(StringRef Text) {
  std::vector<StringRef> Words = splitWords(Text), Untimed;
  for (auto [At, Word] : enumerate(Words))
    Untimed.push_back(isNumber(Word) && isTiming(Words, At) ? "TIME" : Word);
  return Untimed;
}

/// One word, or two adjacent words. For one word, the second is empty.
using Phrase = std::pair<StringRef, StringRef>;
using PhraseCounts = MapVector<Phrase, unsigned>;

static PhraseCounts countPhrases(StringRef Text) {
  PhraseCounts Counts;
  StringRef Before = "\n";
  for (StringRef Word : untimedWords(Text)) {
    if (Word != "\n" && Before != "\n")
      ++Counts[{Before, Word}];
    if (Word != "\n")
      ++Counts[{Word, ""}];
    Before = Word;
  }
  return Counts;
}

static auto samplesOf(const Versions &Build) {
  return make_filter_range(make_second_range(Build.Seen),
                           [](const auto &V) { return V.Samples != 0; });
}

/// Finds the phrase that has the same count in every run of the baseline, and
/// another count in the most runs of \p Other. Sets \p A according to the
/// number of those runs. A word that the baseline never prints also counts as a
/// difference, unless it is a number, as it may just be a new value of one that
/// varies.
static void comparePhrases(const Versions &Baseline, const Versions &Other,
                           Agreement &A) {
  PhraseCounts Stable = countPhrases(*Baseline.Seen.front().second.Text);
  DenseSet<StringRef> Vocabulary;
  for (const Versions::Version &V : samplesOf(Baseline)) {
    PhraseCounts Counts = countPhrases(*V.Text);
    Stable.remove_if(
        [&](auto &P) { return Counts.lookup(P.first) != P.second; });
    for (const Phrase &P : make_first_range(Counts))
      Vocabulary.insert(P.first);
  }

  PhraseCounts OddRuns;
  unsigned Runs = 0, Most = 1;
  Phrase Worst;
  for (const Versions::Version &V : samplesOf(Other)) {
    Runs += V.Samples;
    auto Blame = [&](const Phrase &P) {
      if (unsigned Odd = OddRuns[P] += V.Samples; Odd > Most) {
        Most = Odd;
        Worst = P;
        A.Found = *V.Text;
      }
    };
    PhraseCounts Counts = countPhrases(*V.Text);
    for (const auto &[P, Count] : Stable)
      if (Counts.lookup(P) != Count)
        Blame(P);
    for (const Phrase &P : make_first_range(Counts))
      if (P.second.empty() && !isNumber(P.first) && !Vocabulary.count(P.first))
        Blame(P);
  }

  // With many phrases, one may have been stable in the baseline by chance. So a
  // large share of the runs must differ.
  A.How = Most >= ConvincingRuns && 3 * Most >= 2 * Runs ? Agreement::Changed
          : Most > 1 && 3 * Most >= Runs                 ? Agreement::Unclear
                                                         : Agreement::Varies;
  A.Reason = formatv("'{0}' comes {1} in every run of the baseline, but not in "
                     "{2} of {3} runs",
                     StringRef((Worst.first + " " + Worst.second).str())
                         .rtrim()
                         .take_front(60),
                     counted(Stable.lookup(Worst), "time"), Most, Runs);
}

static Agreement compareOutput(const Versions &Baseline,
                               const Versions &Other) {
  const Versions::Version &Usual = Baseline.Seen.front().second;
  Agreement A;
  A.Expected = *Usual.Text;
  if (Baseline.Failure.empty() && !Other.Failure.empty()) {
    A.How = Agreement::Changed;
    A.Reason = A.Found = Other.Failure;
    return A;
  }
  if (Baseline.Seen.size() > 1) {
    comparePhrases(Baseline, Other, A);
    return A;
  }

  unsigned Runs = 0, OddRuns = 0;
  bool OnlyTimings = true;
  for (const auto &[Digest, V] : Other.Seen) {
    Runs += V.Runs;
    if (Baseline.Seen.count(Digest))
      continue;
    if (!OddRuns)
      A.Found = *V.Text;
    OddRuns += V.Runs;
    if (V.Text && OnlyTimings)
      OnlyTimings = Usual.IsWhole && V.IsWhole &&
                    untimedWords(*V.Text) == untimedWords(A.Expected) &&
                    splitWords(*V.Text) != splitWords(A.Expected);
  }
  if (!OddRuns)
    return A;
  A.How = OnlyTimings || OddRuns < ConvincingRuns ? Agreement::Unclear
                                                  : Agreement::Changed;
  A.Reason = OnlyTimings
                 ? "it differs only in numbers that read as timings"
                 : formatv("it differed in {0} of {1} runs, and was the same "
                           "in all {2} of the baseline",
                           OddRuns, Runs, Usual.Runs)
                       .str();
  return A;
}

Agreement trial::compare(const Behaviour &Baseline, const Behaviour &Other) {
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
