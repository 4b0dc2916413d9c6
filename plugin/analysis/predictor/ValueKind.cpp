//===- ValueKind.cpp - Values sorted into a few kinds ---------------------===//

#include "plugin/analysis/predictor/ValueKind.h"
#include "plugin/analysis/predictor/Induction.h"
#include "plugin/analysis/predictor/ProgramFacts.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace linktune;

/// Bounds each walk along operands, which in dead code may even be a cycle.
static constexpr unsigned MaxSteps = 3;

const Value *linktune::uncast(const Value *V) {
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    if (!isa<CastInst, FreezeInst, ExtractValueInst>(V))
      break;
    V = cast<Instruction>(V)->getOperand(0);
  }
  return V;
}

/// The pointer that \p V is a short offset from, or else \p V.
static const Value *baseOf(const Value *V) {
  for (unsigned Step = 0; Step != MaxSteps && isa<GEPOperator>(V); ++Step)
    V = cast<GEPOperator>(V)->getPointerOperand();
  return V;
}

const Value *linktune::sourceOf(const Value *V) {
  if (auto *Load = dyn_cast<LoadInst>(V))
    return baseOf(Load->getPointerOperand());
  if (isa<BinaryOperator>(V))
    return uncast(cast<Instruction>(V)->getOperand(0));
  return isa<GEPOperator>(V) ? baseOf(V) : nullptr;
}

static ValueKind loadKind(const LoadInst &Load) {
  auto *Offset = dyn_cast<GEPOperator>(Load.getPointerOperand());
  if (Offset && !Offset->hasAllConstantIndices())
    return ValueKind::Element;
  const Value *Base = baseOf(Load.getPointerOperand());
  if (isa<GlobalValue>(Base))
    return ValueKind::Global;
  if (isa<AllocaInst>(Base))
    return ValueKind::Local;
  return Offset ? ValueKind::Field : ValueKind::Pointee;
}

ValueKind linktune::kindOf(const Value *V, const ControlFlow &CFG) {
  if (!V)
    return ValueKind::Absent;
  if (isa<Argument>(V))
    return ValueKind::Argument;
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return isa<ConstantData>(V) ? ValueKind::Constant
                                : ValueKind::GlobalAddress;
  if (findCounter(V, CFG))
    return ValueKind::Counter;
  switch (I->getOpcode()) {
  case Instruction::PHI:
    return CFG.loops().isHeader(CFG.node(I->getParent())) ? ValueKind::LoopPhi
                                                          : ValueKind::Phi;
  case Instruction::Call:
  case Instruction::Invoke:
    return isa<IntrinsicInst>(I) ? ValueKind::Intrinsic : ValueKind::Call;
  case Instruction::Load:
    return loadKind(*cast<LoadInst>(I));
  case Instruction::And:
    return ValueKind::Masked;
  case Instruction::Add:
    return ValueKind::Sum;
  case Instruction::Sub:
    return ValueKind::Difference;
  case Instruction::Select:
    return ValueKind::Select;
  case Instruction::Alloca:
  case Instruction::GetElementPtr:
    return isa<AllocaInst>(baseOf(I)) ? ValueKind::LocalAddress
                                      : ValueKind::Address;
  default:
    return I->isBinaryOp() ? ValueKind::Arithmetic : ValueKind::Other;
  }
}

unsigned linktune::constantKind(const Value *V) {
  if (auto *Real = dyn_cast<ConstantFP>(V))
    return Real->isZero() ? 1 : Real->isInfinity() ? 2 : 3;
  std::optional<int64_t> Number = constantOf(V);
  if (!Number)
    return 0;
  // Ranges: large, small and -1 below zero; 0, 1, 2; small; control characters;
  // the length of a short string; space; printable; bytes; ever larger limits.
  static constexpr int64_t Starts[] = {
      -4096, -1, 0, 1, 2, 3, 9, 15, 17, 32, 33, 127, 257, 65535, 1 << 30};
  return 4 + (upper_bound(Starts, *Number) - std::begin(Starts));
}

unsigned linktune::typeKind(const Type *T) {
  if (T->isIntegerTy())
    return 2 + magnitude(T->getIntegerBitWidth());
  return T->isPointerTy();
}

unsigned linktune::maskKind(const Value *V) {
  auto *And = dyn_cast<BinaryOperator>(V);
  if (!And || And->getOpcode() != Instruction::And)
    return 0;
  auto *Mask = dyn_cast<ConstantInt>(And->getOperand(1));
  if (!Mask)
    return 1;
  const APInt &Bits = Mask->getValue();
  if (Bits.isPowerOf2())
    return Bits.isOne() ? 2 : 3;
  return Bits.isMask() ? 4 : Bits.isNegative() ? 5 : 6;
}

unsigned linktune::containerKind(const Value *V) {
  auto *Load = dyn_cast<LoadInst>(V);
  const MDNode *Tag = Load ? Load->getMetadata(LLVMContext::MD_tbaa) : nullptr;
  auto *Object = Tag ? dyn_cast<MDNode>(Tag->getOperand(0)) : nullptr;
  auto *Text = Object && Object->getNumOperands()
                   ? dyn_cast_or_null<MDString>(Object->getOperand(0))
                   : nullptr;
  StringRef Name = Text ? Text->getString() : "";
  if (!Name.consume_front("_ZTSSt") && !Name.consume_front("_ZTSNSt"))
    return 0;
  // Only the class's own name counts, not those of its template arguments.
  Name = Name.take_front(28);
  static constexpr StringLiteral Classes[] = {
      "basic_string", "_Vector", "_Rb_tree", "_Deque", "_Hash", "ios"};
  return 1 + (find_if(Classes,
                      [&](StringRef Class) { return Name.contains(Class); }) -
              std::begin(Classes));
}
