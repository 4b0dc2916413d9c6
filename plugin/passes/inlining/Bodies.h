//===- Bodies.h - Tests that prove which body would run ---------*- C++ -*-===//
//
// Promotion turns `P(X)` into `P == &f ? f(X) : P(X)`, and inlining then puts
// f's body in the first arm. But an address is not a body:
//
//  - The linker may fold f with a g that has the same machine code. If f loads
//    a bool and g a byte, the inlined f assumes what is not true of g.
//  - In a shared library, the loader may bind the symbol f to another module's.
//  - --wrap and --defsym give the symbol f to another function.
//
// So a test must be against an address that only this body can have. Usually
// that is &f, once it is marked as significant, which stops --icf=safe. Where f
// may be preempted, or folded by --icf=all, it is a hidden alias `f.body`. The
// module that emits f defines the alias, and makes f's code unlike any other.
// Other modules refer to it weakly: if no module defines it, it is null, and
// the test fails. Either way the program is right.
//
// A direct call of a preemptible f is inlined behind `&f == &f.body` likewise.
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

/// A clone starts with the notes of its original, but no test is for it.
void forgetTestsOf(llvm::Function &Copy);

/// An address at which only the body of \p F can lie. That must be final.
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

/// Secures the tests that LLVM's promotion has added since. A compile has no
/// \p Link and cannot know what is safe, so there they all fail.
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
