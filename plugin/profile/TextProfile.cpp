//===- TextProfile.cpp - Makes a text profile safe to read ----------------===//
//
// LLVM's text reader misreads some files without an error. For example, it
// takes `a:1<tab>b:2` for one call target. So this file parses each line
// strictly, and writes it out again in the form that LLVM expects.
//
// There are four kinds of line. Indentation is the depth of inlining.
//
//   name:TOTAL:COUNT               a function; the name may be a [context]
//    3.1: COUNT name:COUNT ...     a place in it, and the calls made there
//    4: name:TOTAL                 an inlined call, whose lines follow
//    !CFGChecksum: 17              metadata
//
// It takes one pass over the text, and a second if the counts must be scaled.
//
//===----------------------------------------------------------------------===//

#include "plugin/profile/TextProfile.h"
#include "plugin/profile/ProfileFile.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace linktune;

/// With counts of at most this many digits, no file within the size limit can
/// overflow a sum.
static constexpr size_t MaxCountDigits = 11;

namespace {

class Cleaner {
public:
  /// Each count will lose its last \p DigitsToDrop digits.
  explicit Cleaner(size_t DigitsToDrop) : DigitsToDrop(DigitsToDrop) {}

  Expected<SmallString<0>> run(StringRef Text);
  size_t longestCount() const { return LongestCount; }

private:
  Error addLine(StringRef Line);
  Error addFunction(StringRef Line);
  Error addRecord(StringRef Record, size_t Depth);
  Error addTargets(StringRef Targets);
  bool addCount(StringRef Digits);
  bool addTotal(StringRef Digits);

  SmallString<0> Clean;
  size_t DigitsToDrop, LongestCount = 0;
  /// How far the next line may be indented.
  size_t Deepest = 0;
  size_t NumFunctions = 0, NumContexts = 0, NumChecksums = 0;
};

} // namespace

static bool isNumber(StringRef Text) {
  uint64_t Number = 0;
  return !Text.getAsInteger(10, Number);
}

/// Finds the first colon that begins a count. A name may have other colons, and
/// within brackets digits may follow them, as in `f<(lambda at a.cpp:3:32)>`.
static size_t findCount(StringRef Text) {
  int Depth = 0;
  for (auto [I, C] : enumerate(Text)) {
    Depth += StringRef("(<[{").contains(C);
    Depth -= Depth && StringRef(")>]}").contains(C);
    if (C != ':' || I + 1 == Text.size() || !isDigit(Text[I + 1]))
      continue;
    // LLVM ends a call target at any number that ends a word. And a bracket
    // need not close, as that of operator< does not.
    StringRef Word = Text.substr(I + 1).split(' ').first;
    if (!Depth || all_of(Word, isDigit) ||
        Text.find_first_of(")>]}", I) == StringRef::npos)
      return I;
  }
  return StringRef::npos;
}

/// A name that contains a count is really two items, joined by the loss of a
/// space or a line end.
static bool holdsCount(StringRef Name) {
  return findCount(Name) != StringRef::npos;
}

/// Whether \p Place is an offset and perhaps a discriminator, both in range.
static bool isPlace(StringRef Place) {
  uint16_t Offset = 0;
  uint32_t Discriminator = 0;
  return !Place.consumeInteger(10, Offset) &&
         (Place.empty() ||
          (Place.consume_front(".") && !Place.getAsInteger(10, Discriminator)));
}

static Error checkContext(StringRef Context) {
  auto Malformed = [] {
    return createStringError("expected a context as '[caller:line @ callee]'");
  };
  if (!Context.consume_front("[") || !Context.consume_back("]"))
    return Malformed();
  SmallVector<StringRef> Frames;
  Context.split(Frames, " @ ", MaxInlineDepth);
  if (Frames.size() > MaxInlineDepth)
    return tooDeepError();
  for (StringRef Frame : Frames) {
    auto [Name, Place] = Frame.split(':');
    if (Name.empty() || (!Place.empty() && !isPlace(Place)))
      return Malformed();
  }
  return Error::success();
}

/// Like addTotal(), it returns false if \p Digits is not a number of 64 bits.
bool Cleaner::addCount(StringRef Digits) {
  LongestCount = std::max(LongestCount, Digits.ltrim('0').size());
  return addTotal(Digits);
}

/// Totals do not affect the scale, because one absurd total would then reduce
/// every count to 1.
bool Cleaner::addTotal(StringRef Digits) {
  if (!isNumber(Digits))
    return false;
  Digits = Digits.ltrim('0');
  if (Digits.size() <= DigitsToDrop)
    Clean += Digits.empty() ? '0' : '1'; // Code that ran must not get 0.
  else
    Clean += Digits.drop_back(DigitsToDrop);
  return true;
}

Error Cleaner::addFunction(StringRef Line) {
  auto [Rest, Entries] = Line.rsplit(':');
  auto [Name, Total] = Rest.rsplit(':');
  bool IsContext = Name.starts_with("[");
  if (Name.empty() || !isNumber(Total) || !isNumber(Entries) ||
      (!IsContext && holdsCount(Name)))
    return createStringError(
        "expected a function as 'name:total:entries'; make a sample profile "
        "with 'linktune record', or from perf's with 'linktune import'");
  ++NumFunctions;
  NumContexts += IsContext;
  Deepest = 1;
  Clean.append({Name, ":"});
  addTotal(Total);
  Clean += ':';
  addCount(Entries);
  return IsContext ? checkContext(Name) : Error::success();
}

Error Cleaner::addTargets(StringRef Targets) {
  SmallSet<StringRef, 8> Seen;
  while (!(Targets = Targets.ltrim(' ')).empty()) {
    size_t Colon = findCount(Targets);
    StringRef Name = Targets.take_front(Colon), Count;
    std::tie(Count, Targets) = Targets.substr(Colon).substr(1).split(' ');
    Clean.append({" ", Name, ":"});
    if (Name.empty() || !addCount(Count))
      return createStringError("expected call targets as 'name:count', with "
                               "plain spaces between them");
    // LLVM would keep only the last.
    if (!Seen.insert(Name).second)
      return createStringError("a call target appears twice; add up its "
                               "counts");
  }
  return Error::success();
}

/// Adds what follows the place on an indented line.
Error Cleaner::addRecord(StringRef Record, size_t Depth) {
  if (isDigit(Record.front())) {
    auto [Count, Targets] = Record.split(' ');
    if (!addCount(Count))
      return createStringError("expected a count below 2^64, in digits alone");
    return addTargets(Targets);
  }
  auto [Callee, Total] = Record.rsplit(':');
  Clean.append({Callee, ":"});
  if (holdsCount(Callee) || !addTotal(Total))
    return createStringError("expected a count, or an inlined call as "
                             "'name:total'");
  Deepest = Depth + 1;
  return Error::success();
}

Error Cleaner::addLine(StringRef Line) {
  // Files that were joined with cat have byte order marks in the middle too.
  Line.consume_front("\xEF\xBB\xBF");
  Line = Line.rtrim();
  StringRef Content = Line.ltrim();
  if (Content.contains('\r'))
    return createStringError("a carriage return inside the line; save the file "
                             "with line feeds");
  if (Content.empty() || Content.starts_with("#"))
    return Error::success();

  size_t Depth = Line.size() - Content.size();
  if (Line.find_first_not_of(' ') != Depth)
    return createStringError("a tab leaves the depth of inlining unclear; "
                             "indent by one space a level");
  if (Depth > Deepest)
    return createStringError(
        NumFunctions ? "indented too far; indent by one space a level"
                     : "indented, but in no function; if this is perf's text, "
                       "convert it with 'linktune import'");
  if (Depth > MaxInlineDepth)
    return tooDeepError();

  std::string WithoutTabs;
  if (Content.contains('\t')) {
    WithoutTabs = Content;
    std::replace(WithoutTabs.begin(), WithoutTabs.end(), '\t', ' ');
    Content = WithoutTabs;
  }
  if (!Depth)
    return addFunction(Content);

  Deepest = Depth;
  Clean.append(Depth, ' ');
  if (Content.starts_with("!")) {
    NumChecksums += Depth == 1 && Content.starts_with("!CFGChecksum:");
    Clean += Content;
    return Error::success();
  }
  auto [Place, Record] = Content.split(':');
  if (!isPlace(Place))
    return createStringError("expected a line offset from 0 to 65535, and "
                             "perhaps a dot and a discriminator");
  // LLVM skips one character after the colon, whatever it is.
  if (!Record.consume_front(" ") || Record.starts_with(" "))
    return createStringError("expected one space and a count or a callee after "
                             "the colon");
  // Nothing here uses these counts, and LLVM 19 would take them for a callee.
  if (Record.starts_with("vtables "))
    return Error::success();
  Clean.append({Place, ": "});
  return addRecord(Record, Depth);
}

Expected<SmallString<0>> Cleaner::run(StringRef Text) {
  Clean.reserve(Text.size() + 2);
  for (uint64_t Number = 1; !Text.empty(); ++Number) {
    StringRef Line;
    std::tie(Line, Text) = Text.split('\n');
    if (Error E = addLine(Line))
      return createStringError("line " + Twine(Number) + ": " +
                               toString(std::move(E)));
    Clean += '\n';
  }
  if (!NumFunctions)
    return noSamplesError();
  if ((NumContexts && NumContexts != NumFunctions) ||
      (NumChecksums && NumChecksums != NumFunctions))
    return createStringError(
        "only some functions have " +
        Twine(NumContexts % NumFunctions ? "contexts" : "probe checksums") +
        "; the file is cut short, or joins profiles of different kinds");
  return std::move(Clean);
}

Expected<SmallString<0>> linktune::cleanTextProfile(StringRef Text) {
  Cleaner First(/*DigitsToDrop=*/0);
  Expected<SmallString<0>> Clean = First.run(Text);
  if (!Clean || First.longestCount() <= MaxCountDigits)
    return Clean;
  return Cleaner(First.longestCount() - MaxCountDigits).run(Text);
}
