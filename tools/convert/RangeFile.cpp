//===- RangeFile.cpp - Counts in llvm-profgen's text form -----------------===//

#include "tools/convert/RangeFile.h"
#include "tools/convert/BinaryFile.h"
#include "tools/support/Output.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace linktune;

using PairCounts = std::map<std::pair<uint64_t, uint64_t>, uint64_t>;

static void print(raw_ostream &OS, const PairCounts &Counts, StringRef Sign) {
  OS << Counts.size() << '\n';
  for (const auto &[Pair, Count] : Counts)
    OS << formatv("{0:x-}{1}{2:x-}:{3}\n", Pair.first, Sign, Pair.second,
                  Count);
}

Error linktune::writeRangeFile(StringRef Path, const BinaryTable &Binaries,
                               unsigned Binary, ArrayRef<Edge> Edges) {
  Expected<BinaryFile> File = BinaryFile::open(Binaries, Binary);
  if (!File)
    return createFileError(Binaries.path(Binary), File.takeError());

  // llvm-profgen's own mark for an address in some other binary.
  constexpr uint64_t External = 1;
  auto LinkTime = [&](CodeAddress A) {
    return binaryOf(A) == Binary ? File->toLinkTime(A) : External;
  };
  PairCounts Ranges, Branches;
  for (const Edge &E : Edges) {
    uint64_t Last = LinkTime(E.From.last()), To = LinkTime(E.To);
    if (Last != External)
      Ranges[{LinkTime(E.From.Begin), Last}] += E.Count;
    bool FallsThrough = E.From.hasFixedTargets() && E.To == E.From.end();
    if (!FallsThrough && To != External)
      Branches[{Last, To}] += E.Count;
  }
  return writeOutput(Path, [&](raw_ostream &OS) {
    print(OS, Ranges, "-");
    print(OS, Branches, "->");
  });
}
