//===- SurveyPass.h - Notes where a module has code -------------*- C++ -*-===//
//
// Tells the link which of the profile's functions this module has, and on which
// lines, so that it can say how well the profile fits. It is one walk over the
// instructions, and changes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PASSES_SURVEYPASS_H
#define LINKTUNE_PLUGIN_PASSES_SURVEYPASS_H

#include "plugin/passes/Findings.h"
#include "llvm/IR/PassManager.h"

namespace linktune {

class SurveyPass : public llvm::PassInfoMixin<SurveyPass> {
public:
  SurveyPass(const SampleProfile &Profile, SharedFindings &Found)
      : Profile(Profile), Found(Found) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  const SampleProfile &Profile;
  SharedFindings &Found;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PASSES_SURVEYPASS_H
