//===- HitFunctions.cpp - The functions that a timer hit ------------------===//

#include "tools/import/HitFunctions.h"
#include "tools/import/Disassembler.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;

unsigned HitFunctions::holding(CodeAddress Address) const {
  auto Range = Ranges.upper_bound(Address);
  return Range != Ranges.end() && Range->second.first <= Address
             ? Range->second.second
             : None;
}

unsigned HitFunctions::startingAt(CodeAddress Address) const {
  unsigned Number = holding(Address);
  return Number != None && Functions[Number].Entry == Address ? Number : None;
}

void HitFunctions::add(BinaryFile &File, const Disassembler &Decoder,
                       CodeAddress Address, const Samples &Seen) {
  DWARFDie Die = File.functionAt(Address);
  if (!Die || !Die.getDeclLine())
    return;
  auto Parts = expectedToOptional(Die.getAddressRanges());
  if (!Parts || Parts->empty())
    return;
  // A function in several parts lists the one with its entry first.
  uint64_t Entry = Parts->front().LowPC;
  sort(*Parts);
  std::vector<MachineInstruction> Code;
  for (const DWARFAddressRange &Part : *Parts)
    if (Code.empty() || Code.back().end() <= Part.LowPC)
      append_range(Code, Decoder.decode(Part.LowPC, Part.HighPC));
  for (MachineInstruction &I : Code)
    Decoder.skipStubs(I);
  if (!startsInstruction(Code, Entry))
    return;

  for (const DWARFAddressRange &Part : *Parts) {
    CodeAddress Begin = File.fromLinkTime(Part.LowPC);
    Ranges[Begin + (Part.HighPC - Part.LowPC)] = {Begin, Functions.size()};
  }
  auto Ran = [&](const MachineInstruction &I) {
    return Seen.Hits.count(File.fromLinkTime(I.Address)) != 0;
  };
  Functions.push_back(
      {&File, File.fromLinkTime(Entry),
       CodeGraph(std::move(Code), Entry, Decoder.memory(), Ran)});
}

Error HitFunctions::addBinary(unsigned Number, Samples &Seen,
                              ArrayRef<CodeAddress> Addresses) {
  BinaryFile &File = Seen.Files.at(Number);
  std::string Path = Seen.Binaries.realPath(Number);
  Expected<Disassembler> Decoder = Disassembler::create(File);
  if (!Decoder)
    return createFileError(Path, Decoder.takeError());
  size_t Places = 0, Astray = 0;
  for (CodeAddress Address : Addresses) {
    uint64_t LinkTime = File.toLinkTime(Address);
    if (LinkTime && holding(Address) == None)
      add(File, *Decoder, Address, Seen);
    auto Hit = Seen.Hits.find(Address);
    if (Hit == Seen.Hits.end())
      continue;
    unsigned Holder = holding(Address);
    if (Holder == None && LinkTime) {
      Seen.LeftOut.add(Path, File.whyUndescribed(Address), Hit->second);
      continue;
    }
    ++Places;
    if (!LinkTime ||
        !startsInstruction(Functions[Holder].Code.code(), LinkTime)) {
      ++Astray;
      Seen.LeftOut.add(Path, {"they are not at its instructions"}, Hit->second);
    }
  }
  // If instructions vary in size, most addresses from another build fall inside
  // one. In the right build a few may too, where data among the code has misled
  // the decoder.
  if (Seen.Unproven.count(Number) && Astray > Places / 20)
    return anotherBuild(
        Path,
        formatv("{0} of {1} sampled addresses are not at its instructions",
                Astray, Places));
  return Error::success();
}

Expected<HitFunctions> HitFunctions::find(Samples &Seen) {
  std::map<unsigned, std::vector<CodeAddress>> ByBinary;
  for (CodeAddress Address : make_first_range(Seen.Hits))
    ByBinary[binaryOf(Address)].push_back(Address);
  for (auto [Caller, Callee] : make_first_range(Seen.Calls))
    for (CodeAddress Address : {Caller, Callee})
      ByBinary[binaryOf(Address)].push_back(Address);

  HitFunctions Result;
  for (auto &[Number, Addresses] : ByBinary) {
    sort(Addresses);
    Addresses.erase(llvm::unique(Addresses), Addresses.end());
    if (Error E = Result.addBinary(Number, Seen, Addresses))
      return E;
  }
  return Result;
}
