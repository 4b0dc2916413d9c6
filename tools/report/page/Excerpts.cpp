//===- Excerpts.cpp - The source around the other listed places -----------===//
//
// A hot call may be in a function that is not among the hottest. A function
// that only calls another, as is common in C++, may take no samples at all. Its
// row in the page should still lead to its line.
//
//===----------------------------------------------------------------------===//

#include "tools/report/page/Excerpts.h"
#include "tools/report/JSONWriter.h"
#include "tools/report/page/SourceFile.h"
#include <set>

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

/// The number of lines on each side of a place.
static constexpr size_t Context = 6;

static std::map<StringRef, std::set<size_t>> listedLines(const Report &R,
                                                         size_t MaxCalls) {
  std::map<StringRef, std::set<size_t>> Lines;
  auto Add = [&](const auto &Place) {
    if (Place.Line)
      Lines[Place.File].insert(Place.Line);
  };
  for (ArrayRef<Call> Calls : {ArrayRef(R.Remaining), ArrayRef(R.Removed)})
    for (const Call &C : Calls.take_front(MaxCalls)) {
      Add(C);
      for_each(C.InlinedAt, Add);
    }
  if (R.Weights) {
    for_each(R.Weights->Unmended.Kept, Add);
    for_each(R.Weights->Mended.Kept, Add);
  }
  return Lines;
}

/// \p In is any function of the file. Excerpts that would touch are joined.
static void writeFile(JSONWriter &W, const report::Function &In,
                      const std::set<size_t> &Lines) {
  SourceFile File(In.Path, In.MD5);
  auto End = Lines.upper_bound(File.numLines());
  for (auto It = Lines.begin(); It != End;) {
    size_t First = *It - std::min(Context, *It - 1), Last = *It;
    for (; It != End && *It <= Last + Context + 1; ++It)
      Last = std::min(*It + Context, File.numLines());
    W.J.object([&] {
      W.attribute("file", In.File);
      W.attribute("path", In.Path);
      W.J.attribute("line", First);
      W.J.attributeArray("source", [&] {
        for (size_t Number = First; Number <= Last; ++Number)
          W.J.value(W.text(File.line(Number)));
      });
    });
  }
}

void report::writeExcerpts(const Report &R, size_t MaxCalls, raw_ostream &OS) {
  std::map<StringRef, std::set<size_t>> Lines = listedLines(R, MaxCalls);
  // A place names its file as the compile did. Only a function has the path,
  // and none can be trusted if files in two folders go by the same name.
  StringMap<const Function *> Witnesses;
  for (const Function &F : R.Functions) {
    const Function *&Witness = Witnesses.try_emplace(F.File, &F).first->second;
    if (Witness && Witness->Path != F.Path)
      Witness = nullptr;
    std::set<size_t> &Left = Lines[F.File];
    Left.erase(Left.lower_bound(F.FirstLine),
               Left.lower_bound(F.FirstLine + F.Source.size()));
  }

  JSONWriter W(OS);
  W.J.array([&] {
    for (const auto &[File, Left] : Lines)
      if (const Function *In = Witnesses.lookup(File); In && !Left.empty())
        writeFile(W, *In, Left);
  });
}
