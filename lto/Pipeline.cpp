//===- Pipeline.cpp - Which passes a module gets --------------------------===//

#include "lto/Pipeline.h"

using namespace llvm;
using namespace linktune;

Pipeline linktune::choosePasses(const Situation &S, const Options &Opts) {
  bool IsLink = S.isLink(), HasSamples = S.Counts == Situation::Samples;
  // Only a link can rank calls across the program. So a compile for LTO defers
  // its profile to the link, and a compile without LTO leaves inlining to LLVM.
  bool Inlines = IsLink && Opts.Inline;
  bool WouldDefer = S.Optimises && S.IsForLTO && Opts.Inline;
  bool Defers = WouldDefer && HasSamples;
  bool Works = S.Optimises && !Defers;

  bool Sampled = Works && HasSamples;
  bool Instrumented = Works && IsLink && S.Counts == Situation::Instrumented;
  bool Profiled = Sampled || Instrumented;
  bool Guessed = Works && IsLink && S.Counts == Situation::NoProfile &&
                 Opts.Estimate &&
                 Opts.WithoutProfile != Options::Unprofiled::Nothing;
  bool GuessesOdds = Opts.WithoutProfile == Options::Unprofiled::Odds;
  // Whether calls will have counts. An instrumented profile has only branch
  // weights and entry counts, so it needs the estimate for that.
  bool Counted = Sampled || (Instrumented && Opts.Estimate);
  bool Promotes = Counted && Inlines;
  bool LLVMPromotes = Profiled && IsLink && !Promotes;
  bool HasBodies = Profiled && IsLink;
  bool Emits = !S.IsForLTO && (!IsLink || !Opts.leavesAlone(HasSamples));
  bool HasPlaces = Works && Emits;
  bool Tunes = Counted && IsLink;

  Pipeline P;
  P.First = {PassID::UniqueNames, PassID::SharedLines, PassID::MarkODR};
  if (S.IsForLTO && Opts.Inline)
    P.First.push_back(PassID::Defer);

  PassList *List = &P.Middle;
  auto Add = [&](PassID ID, bool Wanted) {
    if (Wanted && suits(ID, S.Processor))
      List->push_back(ID);
  };
  Add(PassID::DropSymvers, S.Running == Stage::ThinLink);
  Add(PassID::Advise, IsLink);

  // Annotate.
  Add(PassID::RustPlaces, HasPlaces && IsLink);
  Add(PassID::Summary, Works);
  Add(PassID::PlainNames, Sampled);
  Add(PassID::Rematch, Sampled);
  Add(PassID::NoteInlined, Profiled);
  Add(PassID::Mark, Profiled);
  Add(PassID::NoteTests, Sampled || LLVMPromotes);
  Add(PassID::Fence, Sampled);
  Add(PassID::Samples, Sampled);
  Add(PassID::Unfence, Sampled);

  // Promote indirect calls now, while their targets still have the profile's
  // own counts.
  Add(PassID::LLVMPromotion, LLVMPromotes);
  Add(PassID::SecureTests, Sampled || LLVMPromotes);
  Add(PassID::Promote, Promotes);
  Add(PassID::GuardCalls, Promotes);

  // Estimate.
  Add(PassID::MarkSeen, Profiled);
  Add(PassID::Estimate,
      (Profiled && Opts.Estimate) || (Guessed && !GuessesOdds));
  Add(PassID::EstimateOdds, Guessed && GuessesOdds);
  Add(PassID::Selects, Tunes && Sampled && Opts.Selects);
  Add(PassID::ExplainSamples, Sampled);

  // Inline.
  Add(PassID::ExplainReplay, Counted);
  Add(PassID::ExplainDefinitions, Counted && IsLink);
  Add(PassID::Inline, Counted && Inlines);
  Add(PassID::InlineRuntime, Tunes && Opts.Library);
  Add(PassID::NoteHotCalls, Counted);

  // Prepare for LLVM's optimiser.
  Add(PassID::UnseenLoops, Counted || Guessed);
  Add(PassID::RestoreNames, Sampled);
  Add(PassID::DefineBodies, HasBodies);
  Add(PassID::DropImports, Counted && Inlines);
  Add(PassID::HideBodies, HasBodies);
  Add(PassID::MarkPlaces, HasPlaces);
  Add(PassID::ObeyPragmas, HasPlaces && IsLink);

  List = &P.Last;
  Add(PassID::AuditWeights, Opts.AuditWeights && !S.IsForLTO);
  Add(PassID::NumberCopies, HasPlaces);
  Add(PassID::MoveSummary, S.IsForLTO);
  Add(PassID::NoteProfile, Defers);
  Add(PassID::Carriers, WouldDefer && S.IsThin);
  Add(PassID::UnhideBodies, HasBodies);
  Add(PassID::NamedSections, IsLink && S.KnowsLink);

  // Emit remarks on inlining, now that no more can happen.
  Add(PassID::ExplainLLVM, Counted);
  Add(PassID::ExplainCalls, Counted && IsLink);

  // Tune.
  Add(PassID::Align, Tunes && Opts.Align);
  Add(PassID::FastPaths, Tunes && Opts.Library);
  Add(PassID::BindCalls, Tunes && Opts.Library);
  Add(PassID::Truncate, Tunes && Opts.Truncate);
  Add(PassID::Dispatch, Tunes && Opts.Dispatch);
  Add(PassID::Shrink, Tunes && Opts.Shrink);

  // Prepare for the code generator, the linker and the next recording.
  Add(PassID::AsmGoto, Emits);
  Add(PassID::PinBodies, HasBodies);
  Add(PassID::NameCallees, HasPlaces);
  Add(PassID::FreeLists, Tunes && Sampled && Opts.FreeLists);
  Add(PassID::Stamp, Sampled && IsLink);
  return P;
}
