# One library a folder. Includes point one way:
# flow <- profile <- analysis <- passes.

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
  profile/InlinePlan.cpp
  profile/LinkRemarks.cpp
  profile/Match.cpp
  profile/Names.cpp
  profile/Outline.cpp
  profile/ProfileFile.cpp
  profile/Refit.cpp
  profile/Rematch.cpp
  profile/SampleProfile.cpp
  profile/Scale.cpp
  profile/Slice.cpp
  profile/Summary.cpp
  profile/TextProfile.cpp)
target_link_libraries(LinktuneProfile PUBLIC LinktuneFlow)

add_library(LinktuneAnalysis STATIC
  analysis/BlockCounts.cpp
  analysis/BlockFacts.cpp
  analysis/BlockSamples.cpp
  analysis/BranchContext.cpp
  analysis/BranchEvidence.cpp
  analysis/BranchHabits.cpp
  analysis/BranchPredictor.cpp
  analysis/BranchWords.cpp
  analysis/CallRole.cpp
  analysis/CallVerdict.cpp
  analysis/ConditionEvidence.cpp
  analysis/ControlFlow.cpp
  analysis/Counts.cpp
  analysis/FunctionEstimate.cpp
  analysis/FunctionProperties.cpp
  analysis/Hotness.cpp
  analysis/Induction.cpp
  analysis/InlineJudge.cpp
  analysis/LineSamples.cpp
  analysis/ModuleEstimate.cpp
  analysis/ModuleSummary.cpp
  analysis/ProgramFacts.cpp
  analysis/PropertiesUpdater.cpp
  analysis/ReachableBlocks.cpp
  analysis/Remarks.cpp
  analysis/SourcePlaces.cpp
  analysis/Survey.cpp
  analysis/ValueKind.cpp
  analysis/weights/Choice.cpp
  analysis/weights/Conditions.cpp
  analysis/weights/Marks.cpp
  analysis/weights/OddsByCondition.cpp
  analysis/weights/OddsByDestination.cpp
  analysis/weights/OddsByPlace.cpp
  analysis/weights/Rewrite.cpp
  analysis/weights/Snapshot.cpp
  analysis/weights/Worlds.cpp)
target_link_libraries(LinktuneAnalysis PUBLIC LinktuneProfile)
# Parsing these is most of the time that it takes to compile a file on IR.
target_precompile_headers(LinktuneAnalysis PRIVATE
  <llvm/IR/DiagnosticInfo.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/ProfileData/SampleProfReader.h>)

add_library(LinktunePasses STATIC
  passes/DeferPass.cpp
  passes/EstimatePass.cpp
  passes/ExplainCallsPass.cpp
  passes/ExplainDefinitionsPass.cpp
  passes/ExplainInliningPass.cpp
  passes/ExplainSamplesPass.cpp
  passes/InlinePass.cpp
  passes/ModuleProfile.cpp
  passes/PromotePass.cpp
  passes/PropertiesPrinter.cpp
  passes/SamplesPass.cpp
  passes/StandIns.cpp
  passes/SummaryPass.cpp
  passes/UniqueNamesPass.cpp
  passes/VerifyPass.cpp
  passes/WeightAudit.cpp
  passes/WeightGuard.cpp
  passes/tuning/AlignPass.cpp
  passes/tuning/BindCallsPass.cpp
  passes/tuning/DispatchPass.cpp
  passes/tuning/FastPathsPass.cpp)
target_link_libraries(LinktunePasses PUBLIC LinktuneAnalysis)
target_precompile_headers(LinktunePasses REUSE_FROM LinktuneAnalysis)

set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktunePasses)
