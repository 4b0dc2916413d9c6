//===- FunctionProperties.h - What a function is made of --------*- C++ -*-===//
//
// Counts of the reachable blocks, instructions and calls of a function, from
// which the inliner predicts its size. PropertiesUpdater keeps them exact
// across an inlining. After any other change, the function must be counted
// again. See docs/internals/properties.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_INLINING_FUNCTIONPROPERTIES_H
#define LINKTUNE_PLUGIN_ANALYSIS_INLINING_FUNCTIONPROPERTIES_H

#include "plugin/analysis/inlining/ReachableBlocks.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace llvm {
class Instruction;
} // namespace llvm

namespace linktune {

class ControlFlow;
struct Flow;

struct PropertyOptions {
  /// Without this, the detailed counts stay zero.
  bool Detailed = false;
  /// A block with more instructions than these is big, or else medium.
  unsigned BigBlockLimit = 500;
  unsigned MediumBlockLimit = 15;
  /// A call with more arguments than this has many.
  unsigned ManyArgumentsLimit = 4;
};

struct PropertyCounts {
#define COUNT(Name) int64_t Name = 0;
#include "plugin/analysis/inlining/FunctionProperties.def"
};

class FunctionProperties {
public:
  /// Counts \p F, which must have a body.
  explicit FunctionProperties(llvm::Function &F, PropertyOptions Opts = {});

  const PropertyCounts &counts() const { return Counts; }
  bool isReachable(const llvm::BasicBlock *BB) const {
    return Reachable.contains(BB);
  }

  /// Inlining anywhere may change this, so each call walks the list of uses.
  int64_t uses() const;

  /// The first of these after an inlining costs a pass over the function.
  int64_t maxLoopDepth() const { return loops().MaxDepth; }
  int64_t topLevelLoopCount() const { return loops().TopLevel; }

  using Property = std::pair<llvm::StringRef, int64_t>;
  /// Every property that the options ask for, in the order of printing.
  std::vector<Property> list() const;

  /// Compares with a fresh count. The error names each property that differs.
  llvm::Error verify() const;

private:
  friend class PropertiesUpdater;

  struct Loops {
    int64_t MaxDepth = 0, TopLevel = 0;
  };

  /// The number of edges into a block. It is cached because counting them in
  /// the IR takes linear time, and thousands of invokes may share a landing
  /// pad.
  struct Arrivals {
    unsigned Edges = 0;
    /// Those from counted blocks with several successors.
    unsigned FromForks = 0;
    bool BlockIsCounted = false;
  };

  // Each of these adds its part to the counts, or subtracts it if Sign is -1.
  // Only linkSuccessors() is called for unreachable blocks too.
  void linkSuccessors(const llvm::BasicBlock &BB, int Sign);
  void countBlock(const llvm::BasicBlock &BB, int Sign);
  void countShape(const llvm::BasicBlock &BB, int Sign);
  void countSize(const llvm::BasicBlock &BB, int Sign);
  void countInstruction(const llvm::Instruction &I, int Sign);

  void editArrivals(const llvm::BasicBlock *BB,
                    llvm::function_ref<void(Arrivals &)> Edit);
  const Loops &loops() const;

  llvm::Function *F;
  PropertyOptions Opts;
  PropertyCounts Counts;
  ReachableBlocks Reachable;
  llvm::DenseMap<const llvm::BasicBlock *, Arrivals> ArrivalsAt;
  mutable std::optional<Loops> KnownLoops;
};

/// The properties that need a profile. PropertiesUpdater does not maintain
/// them.
struct ProfileProperties {
  /// How many of the function's own instructions one call runs, on average.
  double ExpectedInstructionsPerCall = 0;
  /// The share of its instructions, from 0 to 1, that are in hot blocks.
  /// Nothing without both an entry count and a threshold.
  std::optional<double> HotShare;
};

ProfileProperties profileProperties(const ControlFlow &CFG, const Flow &PerCall,
                                    std::optional<double> EntryCount,
                                    std::optional<uint64_t> HotThreshold);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_INLINING_FUNCTIONPROPERTIES_H
