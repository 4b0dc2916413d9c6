//===- CallReader.cpp - Reads the remarks about calls ---------------------===//

#include "tools/report/CallReader.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;
using namespace linktune::schema;

/// Far more than inlining any one call saves.
static constexpr double MostCycles = 1000;

ArrayRef<Frame> CallReader::readInlinedAt(Keys &K) {
  SmallVector<Frame> Frames;
  for (const remarks::Argument &Arg : K.R.Args) {
    if (Arg.Key == key::InlinedAt) {
      auto [FileAndLine, Column] = Arg.Val.rsplit(':');
      auto [File, Line] = FileAndLine.rsplit(':');
      Frames.push_back({save(directPath(File)), "", K.parse<unsigned>(Line),
                        K.parse<unsigned>(Column)});
    } else if (Arg.Key == key::InlinedIn && !Frames.empty()) {
      Frames.back().Function = save(Arg.Val);
    }
  }
  K.Intact &= none_of(Frames, [](Frame F) { return F.Function.empty(); });
  return Frames.empty() ? ArrayRef<Frame>() : ArrayRef(Frames).copy(Out.Memory);
}

Call CallReader::readPlace(Keys &K) {
  Call C;
  C.File = save(K.file());
  C.Line = K.place().SourceLine;
  C.Column = K.place().SourceColumn;
  C.InlinedAt = readInlinedAt(K);
  C.SourceFunction = save(K.text(key::SourceFunction));
  C.Callee = save(K.text(key::Callee));
  C.Caller = save(K.R.FunctionName);
  C.Module = Module;
  return C;
}

void CallReader::addCall(Keys &K, Outcome End) {
  int64_t Bytes =
      End == Outcome::Inlined ? K.optional<int32_t>(key::BytesAdded) : 0;
  (Bytes > 0 ? Out.BytesAdded : Out.BytesSaved) += std::abs(Bytes);
  K.Intact &= K.R.Hotness.has_value();
  if (!K.Intact || K.R.RemarkName == name::Inline)
    return;

  StringRef Reason =
      K.text(End == Outcome::Inlined ? key::InlinedBy : key::Reason);
  if (End == Outcome::Inlined && Reason.empty())
    Reason = "linktune";
  Call C = readPlace(K);
  C.End = End;
  C.Reason = save(Reason);
  C.Count = *K.R.Hotness;
  C.Estimated = K.isEstimated();
  C.BytesAdded = Bytes;
  if (C.remains()) {
    C.Explanation = save(K.text(key::Explanation));
    C.LeadingTarget = save(K.text(key::LeadingTarget));
    C.Cause = save(K.text(key::Cause));
    C.DefinedBy = save(K.text(key::DefinedBy));
    C.CyclesSaved = K.figure(key::CyclesSaved, MostCycles);
    C.LeadingShare = K.figure(key::LeadingShare, 1);
    C.CalleeBytes = K.optional<unsigned>(key::Bytes);
    C.LocalBytes = std::min<uint64_t>(K.optional(key::LocalBytes), UINT_MAX);
    C.BudgetNeeded = K.optional<unsigned>(key::BudgetNeeded);
  }
  // Reword the explanation, as that of an earlier release omits a unit.
  if (C.Reason == nameOf(Obstacle::OverBudget) && C.CyclesSaved)
    C.Explanation = save(
        explainBudget(K.optional<int32_t>(key::BytesAdded), C.CyclesSaved));
  if (K.Intact)
    Sites.addCopy(C);
}

void CallReader::addDefinition(Keys &K) {
  Sites.addDefinition(K.text(key::Callee),
                      {Module, save(K.text(key::Reason)), K.number(key::Bytes),
                       K.R.Hotness.value_or(0)});
  ++NumDefinitions;
}

void CallReader::addShortcut(Keys &K) {
  Sites.Shortened.add(K.R.RemarkName, readPlace(K));
}
