//===- ProgramFacts.h - What a module says beyond one function --*- C++ -*-===//
//
// Gathers the facts about a whole module that the branch predictor uses: what
// each function is for and which constants it returns, which constants callers
// pass, and which are stored in each global and field. For example, a small
// function that only calls malloc, and aborts on failure, gets the role
// Allocate.
//
// One walk of the module collects the facts, and two more rounds over the small
// functions see through wrappers. For a function that is only declared, just
// its name and attributes are used.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_PROGRAMFACTS_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_PROGRAMFACTS_H

#include "plugin/analysis/predictor/BranchHabits.h"
#include "plugin/analysis/predictor/BranchWords.h"
#include "plugin/analysis/predictor/CallRole.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instructions.h"

namespace linktune {

/// The inputs of a phi with more than this many are not examined.
constexpr unsigned MaxPhiInputs = 48;

/// The value of an integer constant, sign-extended, or 0 for a null pointer.
std::optional<int64_t> constantOf(const llvm::Value *V);

/// An identity for the global or the field that \p Access touches, or null. A
/// field is identified by its type-based alias tag.
const void *placeOf(const llvm::Instruction &Access);

/// Where a value may come from: how many places give each of a few constants,
/// and how many give something else.
struct ValueSources {
  /// Counts \p V, or the inputs of a phi or a select.
  void add(const llvm::Value *V);

  llvm::SmallVector<std::pair<int64_t, unsigned>, 2> Constants;
  unsigned Unknown = 0;
  /// For a global or a field, how many places read it.
  unsigned Reads = 0;

private:
  void addOne(const llvm::Value *V);
};

class ProgramFacts {
public:
  explicit ProgramFacts(const llvm::Module &M);

  CallRole role(const llvm::CallBase &Call) const;

  /// How many instructions \p F has. Zero if it is null or only declared.
  unsigned size(const llvm::Function *F) const {
    return Functions.lookup(F).Size;
  }

  /// What the name of \p F suggests. It may be null.
  Topic topic(const llvm::Function *F) const {
    return Functions.lookup(F).Named;
  }

  const BranchHabits &habits() const { return Usage; }

  /// The sources of an argument, a call, a load, a phi or a select.
  ValueSources sources(const llvm::Value *V) const;

private:
  struct FunctionFacts {
    CallRole Role = CallRole::Ordinary;
    Topic Named = Topic::Unknown;
    unsigned Size = 0;
  };

  void study(const llvm::Function &F);
  bool leadsToRareCall(const llvm::Function &F) const;
  CallRole inferRole(const llvm::Function &F) const;

  BranchHabits Usage;
  llvm::DenseMap<const llvm::Function *, FunctionFacts> Functions;
  /// By argument, function, global variable, or type-based alias tag.
  llvm::DenseMap<const void *, ValueSources> Sources;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_PROGRAMFACTS_H
