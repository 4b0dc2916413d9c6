//===- Bodies.h - Tests that prove which body would run ---------*- C++ -*-===//
//
// Promotion turns `P(X)` into `P == &f ? f(X) : P(X)`, and inlining then puts
// f's body in the first arm. But `P == &f` does not prove that P would have run
// that body:
//
//  - The linker may fold f with a g that has the same machine code. If f loads
//    a bool and g a byte, the inlined f assumes something that is false for g.
//  - In a shared library, the dynamic loader may bind the symbol f to another
//    module's definition.
//  - --wrap and --defsym give the symbol f to another function.
//
// So the test must use an address that only this body can have. Usually that is
// &f, once it is marked as significant, which stops --icf=safe. If f may be
// preempted, or folded by --icf=all, it is a hidden alias `f.body`. The module
// that emits f defines the alias, and adds a unique relocation to f so that it
// cannot be folded. Other modules refer to the alias weakly. If no module
// defines it, it is null and the test fails, which is still correct.
//
// A direct call of a preemptible f is likewise inlined only behind the test `&f
// == &f.body`. See docs/internals/safety.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_INLINING_BODIES_H
#define LINKTUNE_PLUGIN_PASSES_INLINING_BODIES_H

#include "plugin/analysis/Linkage.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class CallBase;
class Constant;
} // namespace llvm

namespace linktune {

/// Whether the body that this module has for \p F is the one that is linked.
bool hasFinalBody(const llvm::Function &F, const Linkage &Link);

/// Removes from a clone the marks that it inherited from its original, since no
/// test refers to the clone.
void forgetTestsOf(llvm::Function &Copy);

/// An address that only the body of \p F can have. hasFinalBody() must hold.
llvm::Constant *bodyOf(llvm::Function &F, const Linkage &Link);

/// Makes the test before \p Direct, a call that was just promoted, hold only
/// for the body of its callee.
void securePromotion(llvm::CallBase &Direct, const Linkage &Link);

/// Notes the comparisons with functions that the source makes, before LLVM's
/// promotion adds any.
struct NoteTestsPass : llvm::PassInfoMixin<NoteTestsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Makes safe the tests that LLVM's promotion has added since NoteTestsPass. A
/// compile has no \p Link and cannot know what is safe, so there every such
/// test is replaced with false.
struct SecureTestsPass : llvm::PassInfoMixin<SecureTestsPass> {
  explicit SecureTestsPass(const Linkage *Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  const Linkage *Link;
};

/// Names the aliases that tests use, and defines those that this module or
/// another may need. Functions must have their final names.
struct DefineBodiesPass : llvm::PassInfoMixin<DefineBodiesPass> {
  explicit DefineBodiesPass(const Linkage &Link) : Link(Link) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

  const Linkage &Link;
};

/// Runs after the last inliner. Keeps tested functions from being folded, and
/// sends the guarded calls that are left to the body that was tested for.
struct PinBodiesPass : llvm::PassInfoMixin<PinBodiesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_INLINING_BODIES_H
