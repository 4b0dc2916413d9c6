//===- Unwinder.cpp - Call stacks from copies of a stack's top ------------===//

#include "tools/record/timer/Unwinder.h"
#include "tools/convert/BinaryFile.h"
#include "tools/convert/DebugFile.h"
#include "llvm/DebugInfo/DWARF/DWARFDataExtractor.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugFrame.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace linktune;

using dwarf::UnwindLocation;

namespace {

/// How to get from a frame to its caller's. The canonical frame address (CFA)
/// is the caller's stack pointer.
struct Rule {
  /// The CFA is this far above the frame pointer, or else the stack pointer.
  int64_t Size = 0;
  bool UsesFramePointer = false;
  /// Where the return address and frame pointer are saved, as offsets from the
  /// CFA. Empty if they are still in their registers.
  std::optional<int64_t> ReturnAt, FrameAt;
};

struct CallingConvention {
  /// DWARF's numbers of the registers.
  uint32_t Stack, Frame, Return;
  /// The rule at the first instruction of a function.
  Rule AtEntry;
};

} // namespace

static const CallingConvention X86 = {7, 6, 16, {8, false, -8, {}}},
                               AArch64 = {31, 29, 30, {}};

/// Newer versions of LLVM have a free function in place of the static member.
template <typename Table, typename Entry>
static auto tableOf(const Entry *FDE, int) -> decltype(Table::create(FDE)) {
  return Table::create(FDE);
}
template <typename Table, typename Entry>
static Expected<Table> tableOf(const Entry *FDE, long) {
  return createUnwindTable(FDE);
}

static std::optional<Rule> ruleOf(const dwarf::UnwindRow &Row,
                                  const CallingConvention &Numbers) {
  const UnwindLocation &CFA = Row.getCFAValue();
  if (CFA.getLocation() != UnwindLocation::RegPlusOffset ||
      !is_contained({Numbers.Stack, Numbers.Frame}, CFA.getRegister()))
    return std::nullopt;
  Rule Result = {CFA.getOffset(), CFA.getRegister() == Numbers.Frame, {}, {}};
  for (auto [Register, At] : {std::pair(Numbers.Return, &Result.ReturnAt),
                              std::pair(Numbers.Frame, &Result.FrameAt)}) {
    auto Saved = Row.getRegisterLocations().getRegisterLocation(Register);
    if (!Saved || Saved->getLocation() == UnwindLocation::Same)
      continue;
    if (!(*Saved == UnwindLocation::createAtCFAPlusOffset(Saved->getOffset())))
      return std::nullopt;
    *At = Saved->getOffset();
  }
  return Result;
}

class Unwinder::FileRules {
public:
  explicit FileRules(BinaryFile Opened);

  std::optional<Rule> at(CodeAddress Address) {
    auto [Entry, IsNew] = Known.try_emplace(Address);
    if (IsNew)
      Entry->second = find(Address);
    return Entry->second;
  }

private:
  std::optional<Rule> find(CodeAddress Address) const;

  BinaryFile File;
  const CallingConvention &Convention;
  std::optional<DWARFDebugFrame> Section;
  /// By the link-time address at which each ends.
  std::map<uint64_t, const dwarf::FDE *> Functions;
  DenseMap<CodeAddress, std::optional<Rule>> Known;
};

Unwinder::FileRules::FileRules(BinaryFile Opened)
    : File(std::move(Opened)),
      Convention(File.object().getArch() == Triple::aarch64 ? AArch64 : X86) {
  auto Found = findSection(File.object(), ".eh_frame");
  if (!Found)
    return;
  Section.emplace(File.object().getArch(), /*IsEH=*/true, Found->getAddress());
  // The entries before a bad one are still of use.
  consumeError(Section->parse(
      DWARFDataExtractor(expectedToOptional(Found->getContents()).value_or(""),
                         /*IsLittleEndian=*/true, /*AddressSize=*/8)));
  for (const dwarf::FrameEntry &Entry : *Section)
    if (const auto *FDE = dyn_cast<dwarf::FDE>(&Entry))
      Functions[FDE->getInitialLocation() + FDE->getAddressRange()] = FDE;
}

std::optional<Rule> Unwinder::FileRules::find(CodeAddress Address) const {
  if (File.isStub(Address))
    return Convention.AtEntry;
  uint64_t LinkTime = File.toLinkTime(Address);
  auto Function = Functions.upper_bound(LinkTime);
  if (Function == Functions.end() ||
      LinkTime < Function->second->getInitialLocation())
    return std::nullopt;
  auto Table =
      expectedToOptional(tableOf<dwarf::UnwindTable>(Function->second, 0));
  if (!Table)
    return std::nullopt;
  for (const dwarf::UnwindRow &Row : reverse(*Table))
    if (Row.hasAddress() && Row.getAddress() <= LinkTime)
      return ruleOf(Row, Convention);
  return std::nullopt;
}

Unwinder::Unwinder(const BinaryTable &Binaries) : Binaries(Binaries) {}
Unwinder::~Unwinder() = default;

/// Nothing, if the caller is not known.
static std::optional<FrameRegisters> callerOf(FrameRegisters Callee, Rule R,
                                              const Snapshot &Thread) {
  uint64_t CFA = (R.UsesFramePointer ? Callee.Frame : Callee.Stack) + R.Size;
  // An epilogue may have popped the register already, though the rule still
  // says that it is saved.
  auto Restore = [&](std::optional<int64_t> At, uint64_t Unsaved) -> uint64_t {
    if (!At || CFA + *At < Thread.Registers.Stack)
      return Unsaved;
    StringRef Bytes =
        StringRef(Thread.Stack).substr(CFA + *At - Thread.Registers.Stack);
    return Bytes.size() < 8 ? 0 : support::endian::read64le(Bytes.data());
  };
  // Above these bits, AArch64 may have signed the address.
  constexpr unsigned AddressBits = 48;
  uint64_t Return = Restore(R.ReturnAt, Callee.Link) &
                    maskTrailingOnes<uint64_t>(AddressBits);
  if (!Return || CFA < Callee.Stack)
    return std::nullopt;
  return FrameRegisters{Return, CFA, Restore(R.FrameAt, Callee.Frame)};
}

std::vector<CodeAddress> Unwinder::unwind(const Snapshot &Thread) {
  constexpr size_t MaxDepth = 32;
  std::vector<CodeAddress> Stack;
  for (std::optional Frame = Thread.Registers; Frame;) {
    CodeAddress Address = Thread.Code->find(Frame->PC);
    // A return address is just past its call, which may be the last instruction
    // of its function. So look up the byte before it.
    CodeAddress Within = Address - !Stack.empty();
    Stack.push_back(Address);
    if (!Address || Stack.size() == MaxDepth)
      break;
    auto [Entry, IsNew] = Files.try_emplace(binaryOf(Address));
    if (IsNew)
      if (auto File =
              expectedToOptional(BinaryFile::open(Binaries, Entry->first)))
        Entry->second = std::make_unique<FileRules>(std::move(*File));
    std::optional<Rule> R =
        Entry->second ? Entry->second->at(Within) : std::nullopt;
    Frame = R ? callerOf(*Frame, *R, Thread) : std::nullopt;
  }
  return Stack;
}
