# Each top-level folder is one library. It may include only the folders to its
# left: flow <- profile <- remarks <- analysis <- passes.

add_library(LinktuneFlow STATIC
  flow/Alignment.cpp
  flow/BranchModel.cpp
  flow/Budget.cpp
  flow/CallFlow.cpp
  flow/Frequency.cpp
  flow/Fusion.cpp
  flow/Inference.cpp
  flow/JointOdds.cpp
  flow/LoopForest.cpp
  flow/MarkovChain.cpp
  flow/SampleFit.cpp
  flow/UniformModel.cpp)
target_link_libraries(LinktuneFlow PUBLIC LinktuneCommon)

add_library(LinktuneProfile STATIC
  profile/BinaryProfile.cpp
  profile/Cycles.cpp
  profile/Frees.cpp
  profile/InlinePlan.cpp
  profile/Match.cpp
  profile/Names.cpp
  profile/Outline.cpp
  profile/ProfileFile.cpp
  profile/Refit.cpp
  profile/Rehash.cpp
  profile/Rematch.cpp
  profile/Rename.cpp
  profile/RunNotes.cpp
  profile/RustNames.cpp
  profile/SampleProfile.cpp
  profile/Scale.cpp
  profile/Shape.cpp
  profile/Slice.cpp
  profile/Summary.cpp
  profile/TextProfile.cpp
  profile/ValueNote.cpp
  profile/Values.cpp)
target_link_libraries(LinktuneProfile PUBLIC LinktuneFlow)

add_library(LinktuneRemarks STATIC
  remarks/LinkRemarks.cpp
  remarks/Schema.cpp
  remarks/Stamp.cpp)
target_link_libraries(LinktuneRemarks PUBLIC LinktuneProfile)

add_library(LinktuneAnalysis STATIC
  analysis/BlockCounts.cpp
  analysis/BranchOdds.cpp
  analysis/CodePlaces.cpp
  analysis/ControlFlow.cpp
  analysis/Counts.cpp
  analysis/Hotness.cpp
  analysis/Remarks.cpp
  analysis/SourcePlaces.cpp
  analysis/counts/BlockSamples.cpp
  analysis/counts/FunctionEstimate.cpp
  analysis/counts/LineSamples.cpp
  analysis/counts/ModuleEstimate.cpp
  analysis/counts/Survey.cpp
  analysis/inlining/CallVerdict.cpp
  analysis/inlining/FunctionProperties.cpp
  analysis/inlining/InlineJudge.cpp
  analysis/inlining/Invariants.cpp
  analysis/inlining/KeptConstants.cpp
  analysis/inlining/PropertiesUpdater.cpp
  analysis/inlining/ReachableBlocks.cpp
  analysis/inlining/Recursion.cpp
  analysis/inlining/StackFrame.cpp
  analysis/predictor/BlockFacts.cpp
  analysis/predictor/BranchContext.cpp
  analysis/predictor/BranchEvidence.cpp
  analysis/predictor/BranchHabits.cpp
  analysis/predictor/BranchPredictor.cpp
  analysis/predictor/BranchWords.cpp
  analysis/predictor/CallRole.cpp
  analysis/predictor/ConditionEvidence.cpp
  analysis/predictor/Induction.cpp
  analysis/predictor/ProgramFacts.cpp
  analysis/predictor/ValueKind.cpp
  analysis/weights/Arrivals.cpp
  analysis/weights/Choice.cpp
  analysis/weights/Conditions.cpp
  analysis/weights/Marks.cpp
  analysis/weights/OddsByCondition.cpp
  analysis/weights/OddsByDestination.cpp
  analysis/weights/OddsByPlace.cpp
  analysis/weights/Rewrite.cpp
  analysis/weights/Snapshot.cpp
  analysis/weights/Worlds.cpp)
target_link_libraries(LinktuneAnalysis PUBLIC LinktuneRemarks)
# Parsing these headers is most of the compile time of a file that works on IR.
target_precompile_headers(LinktuneAnalysis PRIVATE
  <llvm/IR/DiagnosticInfo.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/ProfileData/SampleProfReader.h>)

add_library(LinktunePasses STATIC
  passes/Passes.cpp
  passes/WriteCounts.cpp
  passes/codegen/AsmGotoPass.cpp
  passes/codegen/NamedSectionsPass.cpp
  passes/counts/DeferPass.cpp
  passes/counts/EstimatePass.cpp
  passes/counts/ModuleSummary.cpp
  passes/counts/PlainNamesPass.cpp
  passes/counts/RematchPass.cpp
  passes/counts/SamplesPass.cpp
  passes/counts/SummaryPass.cpp
  passes/counts/UniqueNamesPass.cpp
  passes/counts/UnseenLoopsPass.cpp
  passes/counts/VerifyPass.cpp
  passes/explain/ExplainCallsPass.cpp
  passes/explain/ExplainDefinitionsPass.cpp
  passes/explain/ExplainInliningPass.cpp
  passes/explain/ExplainSamplesPass.cpp
  passes/explain/SourceFlow.cpp
  passes/explain/StampPass.cpp
  passes/inlining/Advisor.cpp
  passes/inlining/Allowance.cpp
  passes/inlining/Bodies.cpp
  passes/inlining/CarriersPass.cpp
  passes/inlining/DropImportsPass.cpp
  passes/inlining/FencePass.cpp
  passes/inlining/GuardCallsPass.cpp
  passes/inlining/InlinePass.cpp
  passes/inlining/MarkPass.cpp
  passes/inlining/PromotePass.cpp
  passes/inlining/PropertiesPrinter.cpp
  passes/inlining/StandIns.cpp
  passes/inlining/SymversPass.cpp
  passes/inlining/WriteMarks.cpp
  passes/places/CopiesPass.cpp
  passes/places/NameCalleesPass.cpp
  passes/places/Places.cpp
  passes/places/RolledLoops.cpp
  passes/places/RustPlacesPass.cpp
  passes/places/SharedLinesPass.cpp
  passes/places/VectorMarks.cpp
  passes/runtime/BindCallsPass.cpp
  passes/runtime/Bypass.cpp
  passes/runtime/FastPathsPass.cpp
  passes/runtime/FreeListsPass.cpp
  passes/runtime/InlineRuntimePass.cpp
  passes/runtime/MallocCalls.cpp
  passes/runtime/RuntimeCode.cpp
  passes/runtime/ShortLengths.cpp
  passes/tuning/AlignPass.cpp
  passes/tuning/DispatchPass.cpp
  passes/tuning/SelectsPass.cpp
  passes/tuning/ShrinkPass.cpp
  passes/tuning/TruncatePass.cpp
  passes/weights/WeightAudit.cpp
  passes/weights/WeightGuard.cpp)
target_link_libraries(LinktunePasses PUBLIC LinktuneAnalysis LinktuneRuntime)
target_precompile_headers(LinktunePasses REUSE_FROM LinktuneAnalysis)

set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktunePasses)
