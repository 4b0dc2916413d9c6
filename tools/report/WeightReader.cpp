//===- WeightReader.cpp - Reads the audit of branch weights ---------------===//

#include "tools/report/WeightReader.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;
using namespace linktune::schema;

WeightAudit &WeightReader::auditForRemark() {
  ++NumRemarks;
  return Out.Weights ? *Out.Weights : Out.Weights.emplace();
}

void WeightReader::addDamage(Keys &K, Fate How) {
  K.Intact &= !K.text(key::ByPass).empty() && !K.text(key::Choice).empty();
  if (!K.Intact)
    return;
  auditForRemark().add({How, K.R.Hotness.value_or(0), K.text(key::ByPass).str(),
                        K.text(key::Choice).str(), K.R.FunctionName.str(),
                        std::string(K.file()), K.place().SourceLine,
                        K.place().SourceColumn});
}

void WeightReader::addCoverage(Keys &K) {
  Coverage Selects = {K.number(key::Selects), K.number(key::SelectsLost),
                      K.number(key::SelectsWithoutOrigin)};
  Coverage Branches = {K.number(key::Branches), K.number(key::BranchesLost),
                       K.number(key::BranchesWithoutOrigin)};
  if (!K.Intact)
    return;
  WeightAudit &Audit = auditForRemark();
  Audit.Selects.add(Selects);
  Audit.Branches.add(Branches);
}
