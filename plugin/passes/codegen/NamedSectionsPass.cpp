//===- NamedSectionsPass.cpp - Sections that a script names ---------------===//

#include "plugin/passes/codegen/NamedSectionsPass.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-named-sections"

ALWAYS_ENABLED_STATISTIC(NumPlaced, "Number of functions placed for a script");

/// The section of \p F with no profile and no tag.
static std::string plainSectionOf(const Function &F) {
  std::optional<StaticName> Static = StaticName::parse(plainName(F.getName()));
  return (".text." + (Static && Static->hasCSpelling()
                          ? Static->Identifier
                          : sourceName(F.getName())))
      .str();
}

PreservedAnalyses NamedSectionsPass::run(Module &M, ModuleAnalysisManager &) {
  std::vector<GlobPattern> Patterns;
  for (const std::string &Text : Link.NamedSections)
    // Skip a pattern such as .text.*, which matches the renamed sections too.
    if (auto Pattern = expectedToOptional(GlobPattern::create(Text));
        Pattern && !Pattern->match(".text.hot.?"))
      Patterns.push_back(std::move(*Pattern));
  if (Patterns.empty())
    return PreservedAnalyses::all();

  for (Function &F : M) {
    if (F.isDeclarationForLinker() || F.hasSection())
      continue;
    std::string Section = plainSectionOf(F);
    if (any_of(Patterns,
               [&](const GlobPattern &P) { return P.match(Section); })) {
      ++NumPlaced;
      F.setSection(Section);
    }
  }
  return PreservedAnalyses::all();
}
