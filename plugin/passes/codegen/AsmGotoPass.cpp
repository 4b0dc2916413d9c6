//===- AsmGotoPass.cpp - Protects the outputs of asm goto -----------------===//

#include "plugin/passes/codegen/AsmGotoPass.h"
#include "plugin/analysis/Processor.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-asm-goto"

ALWAYS_ENABLED_STATISTIC(NumNamed, "Number of outputs given a named register");

namespace {

struct RegisterRow {
  Triple::ArchType Arch;
  /// The constraint letters that these registers satisfy.
  StringLiteral Letters;
  /// In each pattern, % stands for one of Numbers.
  StringLiteral Name;
  /// Matches every constraint that names the register or a part of it.
  StringLiteral Spellings;
  StringLiteral Numbers;
  unsigned Bits;
};

} // namespace

/// Registers that few constraints ask for come first, so that the statement's
/// other operands still find one. Frame and base pointers are left out. LLVM
/// misreads a value whose register is named by the wrong width.
static constexpr RegisterRow Registers[] = {
    {Triple::x86_64, "rql", "r%", "r%[dwb]?", "11 10 9 8 15 14 13 12", 64},
    {Triple::x86_64, "rqlR", "%", "[er]?%l?", "di si", 64},
    {Triple::x86_64, "rqlRQ", "%x", "[er]?%[xlh]", "c d a", 64},
    {Triple::x86_64, "xv", "xmm%", "[xyz]mm%", "15 14 13 12 11 10 9 8", 128},
    {Triple::x86_64, "xv", "ymm%", "[xyz]mm%", "15 14 13 12 11 10 9 8", 256},
    {Triple::x86_64, "xv", "zmm%", "[xyz]mm%", "15 14 13 12 11 10 9 8", 512},
    {Triple::x86_64, "k", "k%", "k%", "7 6 5 4 3 2 1", 64},
    {Triple::x86_64, "y", "mm%", "mm%", "7 6 5 4 3 2 1 0", 64},
    {Triple::aarch64, "r", "w%", "[xwr]%", "14 13 12 11 10 9 8 7 6 5 4", 32},
    {Triple::aarch64, "r", "x%", "[xwr]%", "14 13 12 11 10 9 8 7 6 5 4", 64},
    {Triple::aarch64, "wxy", "h%", "[vqdshbz]%", "7 6 5 4 3 2 1 0", 16},
    {Triple::aarch64, "wxy", "s%", "[vqdshbz]%", "7 6 5 4 3 2 1 0", 32},
    {Triple::aarch64, "wxy", "v%", "[vqdshbz]%", "7 6 5 4 3 2 1 0", 128},
};

static std::string withNumber(StringRef Pattern, StringRef Number) {
  auto [Before, After] = Pattern.split('%');
  return (Before + Number + After).str();
}

/// The first register class in \p Codes, which is the one that LLVM uses.
static char firstClass(StringRef Codes) {
  size_t At = Codes.find_first_of("rqlRQxvkyw");
  return At == StringRef::npos ? '\0' : Codes[At];
}

/// Whether LLVM can carry \p Ty along an indirect edge in a register of \p Row.
static bool fits(const RegisterRow &Row, Type *Ty, const DataLayout &Layout) {
  TypeSize Bits = Layout.getTypeSizeInBits(Ty);
  if (Bits.isScalable() || Bits.getFixedValue() > Row.Bits)
    return false;
  if (Ty->isIntOrPtrTy())
    return Bits.getFixedValue() <= 64;
  return !Row.Letters.contains('r') || Ty->isFloatTy() || Ty->isDoubleTy();
}

/// Returns a register that satisfies each alternative of \p Codes, such as
/// "r|Qr", and that neither \p Constraints nor -ffixed- has taken.
static std::optional<std::string> findRegister(const CallBrInst &Goto,
                                               StringRef Codes, Type *Ty,
                                               StringRef Constraints) {
  // Braces name a register, and the others start a code of several letters.
  if (Codes.find_first_of("{^@") != StringRef::npos)
    return std::nullopt;

  const Function &F = *Goto.getFunction();
  Triple::ArchType Arch = Triple(F.getParent()->getTargetTriple()).getArch();
  // An x86 instruction that uses %ah can have no operand that needs a REX
  // prefix.
  bool UsesHighByte =
      Arch == Triple::x86_64 &&
      Regex(":h[}]|%[a-d]h")
          .match(cast<InlineAsm>(Goto.getCalledOperand())->getAsmString());
  auto Features =
      split(F.getFnAttribute("target-features").getValueAsString(), ',');
  for (const RegisterRow &Row : Registers) {
    if (Row.Arch != Arch || !fits(Row, Ty, F.getDataLayout()) ||
        (UsesHighByte && Row.Letters.contains('r') &&
         !Row.Letters.contains('Q')) ||
        !all_of(split(Codes, '|'), [&](StringRef Alternative) {
          return Row.Letters.contains(firstClass(Alternative));
        }))
      continue;
    for (StringRef Number : split(Row.Numbers, ' ')) {
      std::string Name = withNumber(Row.Name, Number);
      Regex Use("[{]" + withNumber(Row.Spellings, Number) + "[}]",
                Regex::IgnoreCase);
      if (!Use.match(Constraints) && none_of(Features, [&](StringRef Feature) {
            return Feature.consume_front("+reserve-") &&
                   Use.match(("{" + Feature + "}").str());
          }))
        return Name;
    }
  }
  return std::nullopt;
}

static bool protectOutputs(CallBrInst &Goto) {
  auto *Asm = dyn_cast<InlineAsm>(Goto.getCalledOperand());
  if (!Asm || Goto.use_empty())
    return false;

  SmallVector<std::string> Constraints(split(Asm->getConstraintString(), ','));
  // On x86, "A" is the pair of %rax and %rdx.
  StringRef Implied =
      StringRef(Asm->getConstraintString()).contains('A') ? "{ax}{dx}" : "";
  auto *Results = dyn_cast<StructType>(Goto.getType());
  unsigned NextResult = 0;
  bool Changed = false;
  for (std::string &Constraint : Constraints) {
    // An output that starts with "=*" is in memory, and is not a result.
    StringRef Codes = Constraint;
    if (!Codes.consume_front("=") || Codes.starts_with("*"))
      continue;
    Type *Ty = Results ? Results->getElementType(NextResult++) : Goto.getType();
    StringRef Prefix = Codes.consume_front("&") ? "=&" : "=";
    std::optional<std::string> Name =
        findRegister(Goto, Codes, Ty, join(Constraints, ",") + Implied.str());
    if (!Name)
      continue;
    SmallVector<std::string> Alternatives(Codes.count('|') + 1,
                                          "{" + *Name + "}");
    Constraint = Prefix.str() + join(Alternatives, "|");
    ++NumNamed;
    Changed = true;
  }

  // AArch64's load/store optimiser would pair the spill of an output with a
  // store from before the statement, and so take that store off the paths to
  // the labels. It moves no store past a statement that may use memory.
  if (isForAArch64(*Goto.getFunction()) &&
      !is_contained(Constraints, "~{memory}")) {
    Constraints.emplace_back("~{memory}");
    Changed = true;
  }

  if (Changed)
    Goto.setCalledOperand(InlineAsm::get(
        Asm->getFunctionType(), Asm->getAsmString(), join(Constraints, ","),
        Asm->hasSideEffects(), Asm->isAlignStack(), Asm->getDialect(),
        Asm->canThrow()));
  return Changed;
}

PreservedAnalyses AsmGotoPass::run(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (BasicBlock &BB : F)
    if (auto *Goto = dyn_cast<CallBrInst>(BB.getTerminator()))
      Changed |= protectOutputs(*Goto);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
