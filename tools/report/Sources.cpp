//===- Sources.cpp - The text of the hottest functions --------------------===//

#include "tools/report/Report.h"
#include "tools/report/page/FunctionEnd.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

/// Generated code may have far more, and longer, than a page can show.
static constexpr size_t MaxLines = 20000, MaxLineBytes = 400;

namespace {

struct SourceFile {
  SourceFile(const report::Function &In, Report &R);

  std::string Contents;
  SmallVector<StringRef, 0> Lines;
  std::vector<SourceToken> Tokens;
  StringRef Problem;
};

} // namespace

/// Clang ends a line at "\n", "\r\n" or "\r".
static std::string withPlainLineEnds(StringRef Text) {
  std::string Plain;
  for (auto [I, C] : enumerate(Text))
    if (!Text.substr(I).starts_with("\r\n"))
      Plain += C == '\r' ? '\n' : C;
  return Plain;
}

SourceFile::SourceFile(const report::Function &In, Report &R) {
  auto Fail = [&](const Twine &Why) {
    Problem =
        R.Strings.save("the source '" + In.Path + "' is not shown: " + Why);
    R.Problems.push_back(Problem.str());
  };
  // The program may have been compiled from a pipe.
  if (sys::fs::exists(In.Path) && !sys::fs::is_regular_file(In.Path)) {
    Fail("it is not a regular file");
    return;
  }
  auto File = MemoryBuffer::getFile(In.Path);
  if (!File) {
    Fail(File.getError().message());
    return;
  }
  StringRef Text = (*File)->getBuffer();
  if (!In.MD5.empty() &&
      MD5::hash(arrayRefFromStringRef(Text)).digest() != In.MD5) {
    Fail("it has changed since it was compiled");
    return;
  }
  Text.consume_front("\xEF\xBB\xBF");
  Contents = withPlainLineEnds(Text);
  StringRef(Contents).split(Lines, '\n');
  Tokens = tokenize(Contents);
}

/// Cuts a long line between two characters, and shows that it did.
static std::string shortened(StringRef Line) {
  if (Line.size() <= MaxLineBytes)
    return Line.str();
  size_t Size = MaxLineBytes;
  while (Size && (Line[Size] & 0xC0) == 0x80)
    --Size;
  return (Line.take_front(Size) + " [...]").str();
}

void report::loadSources(Report &R, size_t Limit) {
  std::map<std::pair<StringRef, StringRef>, SourceFile> Files;
  for (Function &F : MutableArrayRef(R.Functions).take_front(Limit)) {
    const SourceFile &File =
        Files.try_emplace({F.Path, F.MD5}, F, R).first->second;
    F.SourceProblem = File.Problem;
    if (F.Lines.empty() || !F.FirstLine)
      continue;
    size_t End = std::min<size_t>(
        findFunctionEnd(File.Tokens, F.FirstLine,
                        std::max(F.FirstLine, F.Lines.rbegin()->first)),
        File.Lines.size());
    size_t Last = std::min(End, F.FirstLine + MaxLines - 1);
    if (Last < End)
      F.SourceProblem = R.Strings.save(
          formatv("only the first {0:N} lines are shown", MaxLines).str());
    for (size_t Number = F.FirstLine; Number <= Last; ++Number)
      F.Source.push_back(
          R.Strings.save(shortened(File.Lines[Number - 1].rtrim())));
  }
}
