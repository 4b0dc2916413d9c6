//===- BranchRecords.cpp - A profile from hardware branch records ---------===//

#include "tools/import/BranchRecords.h"
#include "tools/Process.h"
#include "tools/Scratch.h"
#include "tools/convert/DebugFile.h"
#include "tools/convert/RangeFile.h"
#include "tools/import/Disassembler.h"
#include "tools/support/Text.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

Error linktune::partialBranchRecords(const Twine &Evidence) {
  return createStringError(
      "the branch records are of only some branches: " + Evidence +
      ". Record with `perf record -b`, or use the samples alone by importing "
      "the output of `perf script --show-mmap-events`");
}

/// Whether code can run from \p Begin to \p Last with no branch taken. Without
/// a \p Decoder, only the order and distance of the addresses are checked.
static bool runsStraight(const BinaryFile &File,
                         const std::optional<Disassembler> &Decoder,
                         CodeAddress Begin, CodeAddress Last) {
  if (Last - Begin >= UINT16_MAX)
    return false;
  // A jump through a table may have gone to the very next instruction.
  auto Leaves = [](const MachineInstruction &I) {
    return I.Is == MachineInstruction::Call ||
           I.Is == MachineInstruction::Return ||
           (I.Is == MachineInstruction::Jump && I.Target &&
            I.Target != I.end());
  };
  return !Decoder ||
         none_of(Decoder->decode(File.toLinkTime(Begin), File.toLinkTime(Last)),
                 Leaves);
}

Expected<std::vector<Edge>> linktune::countFromBranches(Samples &Seen) {
  // llvm-profgen knows more processors than Linktune does.
  std::map<unsigned, std::optional<Disassembler>> Decoders;
  for (const auto &[Number, File] : Seen.Files)
    Decoders.emplace(Number, expectedToOptional(Disassembler::create(File)));

  std::vector<Edge> Edges;
  uint64_t Joined = 0, Broken = 0;
  for (const auto &[Run, Count] : Seen.Runs) {
    auto [Begin, Last, To] = Run;
    unsigned Number = binaryOf(Begin);
    // A record gives only the start of the last instruction, so its size is
    // taken as 1. Every run ends in a taken branch, so none falls through.
    if (!Begin) {
      Edges.push_back({{0, 0, 1, Transfer::Indirect}, To, Count});
    } else if (runsStraight(Seen.Files.at(Number), Decoders.at(Number), Begin,
                            Last)) {
      Edges.push_back({{Begin, uint16_t(Last - Begin),
                        uint16_t(Last - Begin + 1), Transfer::Indirect},
                       To,
                       Count});
      Joined += Count;
    } else {
      Seen.LeftOut.add(Seen.Binaries.path(Number),
                       {"the branch records do not join up", false}, Count);
      Broken += Count;
    }
  }
  // Text does not say whether all kinds of branch were recorded, so judge by
  // the share of impossible runs. Interrupts cause a few of those in any case.
  if (Broken > (Joined + Broken) / 5)
    return partialBranchRecords(
        formatv("{0} of {1} do not join up in the code (unless that is another "
                "build)",
                Broken, Joined + Broken));
  return Edges;
}

static Expected<std::string> findProfgen() {
  if (auto Beside =
          sys::findProgramByName("llvm-profgen", {LINKTUNE_LLVM_BINDIR}))
    return *Beside;
  for (const std::string &Name :
       {llvmTool("llvm-profgen"), std::string("llvm-profgen")})
    if (auto OnPath = sys::findProgramByName(Name))
      return *OnPath;
  return createStringError(
      "branch records need " + Twine(llvmTool("llvm-profgen")) +
      ", which is not on PATH; install the package " + llvmTool("llvm"));
}

/// One binary's profile, as text.
static Expected<std::unique_ptr<MemoryBuffer>>
runProfgen(const Samples &Seen, unsigned Number, ArrayRef<Edge> Edges) {
  const BinaryFile &File = Seen.Files.at(Number);
  if (!findSection(File.object(), ".symtab"))
    return createStringError("llvm-profgen needs the symbols that '" +
                             Seen.Binaries.path(Number) +
                             "' was stripped of; give the original with "
                             "--binary");
  Expected<std::string> Profgen = findProfgen();
  if (!Profgen)
    return Profgen.takeError();
  Expected<ScratchFile> Ranges = ScratchFile::create();
  if (!Ranges)
    return Ranges.takeError();
  if (Error E = writeRangeFile(Ranges->path(), Seen.Binaries, Number, Edges))
    return E;
  return outputOf({*Profgen, "--binary", Seen.Binaries.path(Number).str(),
                   "--debug-binary", File.debugObject().getFileName().str(),
                   "--unsymbolized-profile", Ranges->path().str(),
                   "--use-offset=0", "--format=text", "--output", "-"});
}

Expected<size_t> linktune::writeByProfgen(StringRef Path, ProfileFormat Format,
                                          const Samples &Seen,
                                          ArrayRef<Edge> Edges) {
  LLVMContext Context;
  // The profile's names are in the readers' buffers.
  std::vector<std::unique_ptr<SampleProfileReader>> Readers;
  SampleProfileMap Functions;
  for (unsigned Number : make_first_range(Seen.Files)) {
    if (edgesFrom(Edges, Number).empty())
      continue;
    auto Text = runProfgen(Seen, Number, Edges);
    if (!Text)
      return Text.takeError();
    if (!(*Text)->getBufferSize())
      continue;
    auto Reader =
        SampleProfileReader::create(*Text, Context, *vfs::getRealFileSystem());
    if (std::error_code Failure =
            Reader ? (*Reader)->read() : Reader.getError())
      return createStringError("cannot read llvm-profgen's profile: " +
                               Twine(Failure.message()));
    for (const auto &[Hash, Function] : (*Reader)->getProfiles())
      Functions.create(Function.getContext()).merge(Function);
    Readers.push_back(std::move(*Reader));
  }
  ProfileSymbolList Notes;
  if (!Functions.empty())
    if (Error E = writeProfile(Path, Format, Functions, Notes, Seen.notes()))
      return E;
  return Functions.size();
}
