//===- Sources.cpp - The text of the hottest functions --------------------===//

#include "tools/report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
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

  std::unique_ptr<MemoryBuffer> Contents;
  SmallVector<StringRef, 0> Lines;
  StringRef Problem;
};

} // namespace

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
  Contents = std::move(*File);
  StringRef Text = Contents->getBuffer();
  if (!In.MD5.empty() &&
      MD5::hash(arrayRefFromStringRef(Text)).digest() != In.MD5) {
    Fail("it has changed since it was compiled");
    return;
  }
  Text.consume_front("\xEF\xBB\xBF");
  Text.split(Lines, '\n');
}

void report::loadSources(Report &R, size_t Limit) {
  std::map<std::pair<StringRef, StringRef>, SourceFile> Files;
  for (Function &F : MutableArrayRef(R.Functions).take_front(Limit)) {
    const SourceFile &File =
        Files.try_emplace({F.Path, F.MD5}, F, R).first->second;
    F.SourceProblem = File.Problem;
    if (F.Lines.empty() || !F.FirstLine)
      continue;
    size_t Last = std::min<size_t>(
        {F.Lines.rbegin()->first, File.Lines.size(), F.FirstLine + MaxLines});
    for (size_t Number = F.FirstLine; Number <= Last; ++Number)
      F.Source.push_back(R.Strings.save(
          File.Lines[Number - 1].take_front(MaxLineBytes).rtrim()));
  }
}
