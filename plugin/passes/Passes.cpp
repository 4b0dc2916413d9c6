//===- Passes.cpp - Makes the passes of Passes.def ------------------------===//

#include "plugin/passes/Passes.h"
#include "plugin/passes/codegen/AsmGotoPass.h"
#include "plugin/passes/codegen/NamedSectionsPass.h"
#include "plugin/passes/counts/DeferPass.h"
#include "plugin/passes/counts/EstimatePass.h"
#include "plugin/passes/counts/SamplesPass.h"
#include "plugin/passes/counts/SummaryPass.h"
#include "plugin/passes/counts/UniqueNamesPass.h"
#include "plugin/passes/counts/UnseenLoopsPass.h"
#include "plugin/passes/counts/VerifyPass.h"
#include "plugin/passes/explain/ExplainCallsPass.h"
#include "plugin/passes/explain/ExplainDefinitionsPass.h"
#include "plugin/passes/explain/ExplainSamplesPass.h"
#include "plugin/passes/explain/StampPass.h"
#include "plugin/passes/inlining/Advisor.h"
#include "plugin/passes/inlining/Bodies.h"
#include "plugin/passes/inlining/CarriersPass.h"
#include "plugin/passes/inlining/DropImportsPass.h"
#include "plugin/passes/inlining/FencePass.h"
#include "plugin/passes/inlining/GuardCallsPass.h"
#include "plugin/passes/inlining/InlinePass.h"
#include "plugin/passes/inlining/MarkPass.h"
#include "plugin/passes/inlining/PromotePass.h"
#include "plugin/passes/inlining/PropertiesPrinter.h"
#include "plugin/passes/inlining/SymversPass.h"
#include "plugin/passes/places/CopiesPass.h"
#include "plugin/passes/places/NameCalleesPass.h"
#include "plugin/passes/places/RolledLoops.h"
#include "plugin/passes/places/RustPlacesPass.h"
#include "plugin/passes/places/SharedLinesPass.h"
#include "plugin/passes/places/VectorMarks.h"
#include "plugin/passes/runtime/BindCallsPass.h"
#include "plugin/passes/runtime/FastPathsPass.h"
#include "plugin/passes/runtime/FreeListsPass.h"
#include "plugin/passes/runtime/InlineRuntimePass.h"
#include "plugin/passes/tuning/AlignPass.h"
#include "plugin/passes/tuning/DispatchPass.h"
#include "plugin/passes/tuning/SelectsPass.h"
#include "plugin/passes/tuning/ShrinkPass.h"
#include "plugin/passes/tuning/TruncatePass.h"
#include "plugin/passes/weights/WeightAudit.h"
#include "plugin/passes/weights/WeightGuard.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace linktune;

static constexpr StringLiteral Names[] = {
#define MODULE_PASS(ID, NAME, CREATE) NAME,
#include "plugin/passes/Passes.def"
};

PassList linktune::passesNamed(StringRef Name) {
#define GROUP(NAME, ...)                                                       \
  if (Name == (NAME))                                                          \
    return {__VA_ARGS__};
#include "plugin/passes/Passes.def"
  if (const auto *Found = find(Names, Name); Found != std::end(Names))
    return {PassID(Found - Names)};
  return {};
}

bool linktune::needsProfile(PassID ID) {
  static constexpr PassID Needy[] = {
#define PROFILE_PASS(ID, NAME, CREATE) PassID::ID,
#include "plugin/passes/Passes.def"
  };
  return is_contained(Needy, ID);
}

bool linktune::suits(PassID ID, Triple::ArchType Processor) {
#define SUITS(PASS, ...)                                                       \
  if (ID == PassID::PASS)                                                      \
    return is_contained({__VA_ARGS__}, Processor);
#include "plugin/passes/Passes.def"
  return true;
}

template <typename FunctionPass>
static void addFunctionPass(ModulePassManager &MPM, FunctionPass Pass) {
  // A function pass sees the summary only if that is cached.
  MPM.addPass(RequireAnalysisPass<ProfileSummaryAnalysis, Module>());
  MPM.addPass(createModuleToFunctionPassAdaptor(std::move(Pass)));
}

void linktune::addPass(ModulePassManager &MPM, PassID ID, PassContext &C) {
  switch (ID) {
#define MODULE_PASS(ID, NAME, CREATE)                                          \
  case PassID::ID:                                                             \
    return MPM.addPass(CREATE);
#define FUNCTION_PASS(ID, NAME, CREATE)                                        \
  case PassID::ID:                                                             \
    return addFunctionPass(MPM, CREATE);
#include "plugin/passes/Passes.def"
  }
}

/// LLVM gives a class one name, so drop the parameter of a name such as
/// linktune-estimate<odds>.
static StringRef withoutParameter(StringRef Name) {
  return Name.starts_with("print<") ? Name : Name.split('<').first;
}

void linktune::registerPassNames(PassInstrumentationCallbacks &PIC) {
  // Only the types of the table's expressions are used here.
  [[maybe_unused]] extern PassContext C;
#define MODULE_PASS(ID, NAME, CREATE)                                          \
  PIC.addClassToPassName(decltype(CREATE)::name(), withoutParameter(NAME));
#define INTERLUDE(NAME, CLASS) PIC.addClassToPassName(CLASS::name(), NAME);
#include "plugin/passes/Passes.def"
}
