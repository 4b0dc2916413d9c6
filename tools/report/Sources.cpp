//===- Sources.cpp - The text of the hottest functions --------------------===//
//
// Loads the source text that a report shows beside each function's counts.
//
//===----------------------------------------------------------------------===//

#include "plugin/profile/RustNames.h"
#include "plugin/remarks/Schema.h"
#include "tools/report/Report.h"
#include "tools/report/page/FunctionEnd.h"
#include "tools/report/page/SourceFile.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

/// Generated code may have far more than a page can show.
static constexpr size_t MaxLines = 20000;

namespace {

struct TokenizedFile : SourceFile {
  using SourceFile::SourceFile;
  std::vector<SourceToken> Tokens = tokenize(text());
};

} // namespace

void report::loadSources(Report &R, size_t Limit) {
  std::map<std::pair<StringRef, StringRef>, TokenizedFile> Files;
  for (Function &F : MutableArrayRef(R.Functions).take_front(Limit)) {
    auto [It, IsNew] = Files.try_emplace({F.Path, F.MD5}, F.Path, F.MD5);
    const TokenizedFile &File = It->second;
    F.SourceProblem = R.Strings.save(File.problem());
    // Do not warn about Rust's standard library, as few users have its source.
    if (IsNew && !File.problem().empty() &&
        !(isRustName(F.Name) && isSystemHeader(F.Path)))
      R.Problems.push_back(File.problem().str());
    if (F.Lines.empty() || !F.FirstLine)
      continue;

    unsigned LastCodeLine = std::max(F.FirstLine, F.Lines.rbegin()->first);
    size_t End = std::min<size_t>(
        findFunctionEnd(File.Tokens, F.FirstLine, LastCodeLine),
        File.numLines());
    size_t Last = std::min(End, F.FirstLine + MaxLines - 1);
    if (Last < End)
      F.SourceProblem = R.Strings.save(
          formatv("only the first {0:N} lines are shown", MaxLines).str());
    for (size_t Number = F.FirstLine; Number <= Last; ++Number)
      F.Source.push_back(R.Strings.save(File.line(Number)));
  }
}
