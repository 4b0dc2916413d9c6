//===- PerfLine.cpp - The fields of a line of `perf script` ---------------===//

#include "tools/import/PerfLine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::perf;

static bool isNumber(StringRef Word) {
  return !Word.empty() && all_of(Word, isDigit);
}

/// Where the parenthesis that ends \p Text was opened, after a space.
static size_t findPath(StringRef Text) {
  if (!Text.ends_with(")"))
    return StringRef::npos;
  // A path's own parentheses need not match.
  if (size_t Absolute = Text.find(" (/"); Absolute != StringRef::npos)
    return Absolute;
  unsigned Depth = 0;
  for (size_t I = Text.size() - 1; I; --I) {
    Depth += Text[I] == ')';
    if (Text[I] == '(' && !--Depth)
      return Text[I - 1] == ' ' ? I - 1 : StringRef::npos;
  }
  return StringRef::npos;
}

std::optional<Frame> perf::parseFrame(StringRef Text) {
  Frame F;
  Text = Text.trim();
  if (Text.consumeInteger(16, F.Address) || !(Text.empty() || Text[0] == ' '))
    return std::nullopt;
  if (size_t Open = findPath(Text); Open != StringRef::npos) {
    F.Path = Text.drop_back().drop_front(Open + 2);
    Text = Text.take_front(Open);
    // The field dsoff adds an offset.
    if (auto [Path, Offset] = F.Path.rsplit("+0x");
        !Offset.empty() && all_of(Offset, isHexDigit))
      F.Path = Path;
  }
  auto [Symbol, Offset] = Text.trim().rsplit("+0x");
  if (!Offset.getAsInteger(16, F.SymbolOffset))
    F.Symbol = Symbol;
  return F;
}

/// `PID/TID`, or just one of them.
static std::optional<int64_t> parseProcess(StringRef Word) {
  int32_t Process, Thread;
  if (Word.consumeInteger(10, Process) ||
      (!Word.empty() &&
       (!Word.consume_front("/") || Word.getAsInteger(10, Thread))))
    return std::nullopt;
  return Process;
}

static bool isTime(StringRef Word) {
  auto [Seconds, Fraction] = Word.split('.');
  return Fraction.consume_back(":") && isNumber(Seconds) && isNumber(Fraction);
}

static bool isEvent(StringRef Word) {
  return Word.ends_with(":") && isAlpha(Word[0]);
}

/// Finds which word of \p Line is the address, when there is no time or event
/// to locate it by. perf pads an address to 16 columns.
static size_t findAddress(StringRef Line, ArrayRef<StringRef> Words) {
  size_t Found = Words.size();
  const char *Previous = Line.begin();
  for (auto [Index, Word] : enumerate(Words)) {
    if (Word.end() - Previous >= 16 && all_of(Word, isHexDigit))
      Found = Index;
    Previous = Word.end();
  }
  // An editor may have taken the indentation away.
  if (Found == Words.size() && !Words.empty() && Words[0].size() >= 6 &&
      all_of(Words[0], isHexDigit))
    return 0;
  return Found;
}

std::optional<Header> perf::parseHeader(StringRef Line, bool ChainFollows) {
  // No more than this many words can come before a symbol.
  constexpr size_t MaxWords = 16;
  SmallVector<StringRef, MaxWords> Storage;
  for (StringRef Rest = Line.ltrim();
       !Rest.empty() && Storage.size() != MaxWords; Rest = Rest.ltrim()) {
    Storage.push_back(Rest.take_until(isSpace));
    Rest = Rest.drop_front(Storage.back().size());
  }
  ArrayRef<StringRef> Words = Storage;

  // The process is in the words up to Lead, and the frame starts at Next.
  Header H;
  size_t Lead = find_if(Words, isTime) - Words.begin(), Next = Lead + 1;
  bool HasTime = Lead != Words.size();
  const auto *Event = find_if(Words.drop_front(HasTime ? Next : 0), isEvent);
  if (Event != Words.end()) {
    H.Event = Event->drop_back();
    Next = Event - Words.begin() + 1;
    Lead = std::min(Lead, Next - 1);
  } else if (!ChainFollows) {
    Next = findAddress(Line, Words);
    Lead = std::min(Lead, Next);
    if (Next == Words.size() && !HasTime)
      return std::nullopt;
  }

  // Without a time between them, the period follows the process.
  for (StringRef Word : reverse(Words.take_front(Lead))) {
    if (Word.starts_with("["))
      continue;
    std::optional<int64_t> Process = parseProcess(Word);
    if (!Process)
      break;
    H.Process = *Process;
    if (HasTime || Word.contains('/'))
      break;
  }
  if (!ChainFollows && Next < Words.size())
    H.Leaf = parseFrame(Line.drop_front(Words[Next].begin() - Line.begin()));
  return H;
}

/// `0xADDRESS/` or `0xADDRESS(PATH)/`, where \p Next is what follows the path.
static bool consumeBranchEnd(StringRef &Text, Frame &End,
                             function_ref<bool(StringRef)> Next) {
  if (!Text.consume_front("0x") || Text.consumeInteger(16, End.Address))
    return false;
  if (Text.consume_front("(")) {
    size_t Close = Text.find(")/");
    while (Close != StringRef::npos && !Next(Text.drop_front(Close + 2)))
      Close = Text.find(")/", Close + 1);
    if (Close == StringRef::npos)
      return false;
    End.Path = Text.take_front(Close);
    Text = Text.drop_front(Close + 1);
  }
  return Text.consume_front("/");
}

SmallVector<Branch, 0> perf::takeBranches(StringRef &Line) {
  size_t Start = Line.find("0x");
  for (; Start != StringRef::npos; Start = Line.find("0x", Start + 1)) {
    StringRef After = Line.drop_front(Start + 2).drop_while(isHexDigit);
    if ((!Start || isSpace(Line[Start - 1])) &&
        (After.starts_with("/0x") || After.starts_with("(")))
      break;
  }
  SmallVector<Branch, 0> Branches;
  auto IsTarget = [](StringRef Text) { return Text.starts_with("0x"); };
  auto IsFlag = [](StringRef Text) { return Text.take_front(3).contains('/'); };
  StringRef Rest = Line.substr(Start);
  for (Branch B; consumeBranchEnd(Rest, B.From, IsTarget) &&
                 consumeBranchEnd(Rest, B.To, IsFlag);
       B = {}) {
    Branches.push_back(B);
    Rest = Rest.drop_until(isSpace).ltrim();
  }
  if (!Branches.empty())
    Line = Line.take_front(Start);
  return Branches;
}

// 7/7: [0x55e9eb8c8000(0x10000) @ 0x7000 fe:00 5368064 3286]: r-xp /bin/app
// 7/7: [0x55e9eb8c8000(0x10000) @ 0x7000 <e725d46ec28999d1>]: r-xp /bin/app
std::optional<Mapping> perf::parseMapping(StringRef Text) {
  Mapping M;
  auto [Owner, Rest] = Text.ltrim().split(": [");
  std::optional<int64_t> Process = parseProcess(Owner);
  if (!Process || Rest.consumeInteger(0, M.Begin) || !Rest.consume_front("(") ||
      Rest.consumeInteger(0, M.Size) || !Rest.consume_front(") @ ") ||
      Rest.consumeInteger(0, M.Offset))
    return std::nullopt;
  M.Process = *Process;
  auto [Identity, Tail] = Rest.split("]: ");
  if (Identity.consume_front(" <"))
    M.BuildID = Identity.take_while(isHexDigit);
  auto [Access, Path] = Tail.split(' ');
  if (Access.empty())
    return std::nullopt;
  M.IsCode = Access.contains('x');
  M.Path = Path.rtrim();
  return M;
}
