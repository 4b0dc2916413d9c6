//===- Link.cpp - What all the back ends of a link share ------------------===//

#include "lto/Link.h"
#include "lto/FindLinkage.h"
#include "lto/HotCallees.h"
#include "lto/ImportLists.h"
#include "lto/LLVMDefaults.h"
#include "lto/Warnings.h"
#include "plugin/profile/Cycles.h"
#include "plugin/profile/InlinePlan.h"
#include "plugin/profile/Outline.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/Support/ManagedStatic.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace linktune;

static ManagedStatic<Link> TheLink;

Link &Link::get() {
  // ManagedStatic publishes the object from inside libLLVM, where
  // ThreadSanitizer cannot see it.
  static std::mutex Mutex;
  std::lock_guard<std::mutex> Lock(Mutex);
  return *TheLink;
}

Link::Link() = default;

Link::~Link() {
  printWarnings(Found.take(), Profile.get(), Command ? &*Command : nullptr);
}

Error Link::begin(const LinkerCommand &Given) {
  if (hasBegun())
    return Error::success();
  Command = Given;
  // The symbols of another compiler's bitcode may have to be read from its
  // assembly, and LLD has not set up its targets while it parses options.
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();
  if (Command->IndexOnly || Command->Distributes)
    tellJobs(isOrdinary(linkage()));
  if (Command->SampleProfile.empty())
    return Error::success();
  if (Error E = read(Command->SampleProfile))
    return E;
  planImports();
  return Error::success();
}

const Linkage &Link::linkage() {
  std::call_once(LinkageFound, [&] {
    TheLinkage =
        findLinkage(Command ? *Command : LinkerCommand::ofThisProcess());
  });
  return TheLinkage;
}

void Link::assume(Linkage Assumed) {
  std::call_once(LinkageFound, [&] { TheLinkage = std::move(Assumed); });
}

void Link::planImports() {
  if (!Command || !Profile)
    return;
  Options Opts = Options::fromCommandLine();
  setImportDefaults(Opts, *Command, [&] {
    if (!Inputs)
      Inputs = std::make_unique<LinkInputs>(LinkInputs::read(Command->Inputs));
    HotCallees Hot(*Inputs, *Profile, planFor(Opts.InlineBudget), Opts.Rematch);
    return makeImportLists(*Inputs, Hot);
  });
}

const InlinePlan &Link::planFor(double Budget) {
  if (Plan)
    Plan->setBudget(Budget);
  else
    Plan = std::make_unique<InlinePlan>(*Profile, Budget);
  return *Plan;
}

Error Link::read(StringRef Path) {
  Error Failure = Error::success();
  std::call_once(ProfileRead, [&] {
    ErrorAsOutParameter Out(&Failure);
    Failure = SampleProfile::read(Path).moveInto(Profile);
    if (Profile)
      setLoaderDefaults(*Profile);
  });
  return Failure;
}

Expected<const SampleProfile *> Link::profile(StringRef Path) {
  if (Error E = read(Path))
    return E;
  return Profile.get();
}

const ProfileOutline &Link::outline() {
  std::call_once(Outlined,
                 [&] { Outline = std::make_unique<ProfileOutline>(*Profile); });
  return *Outline;
}

const ProfileCycles *Link::cycles() {
  if (!Profile)
    return nullptr;
  std::call_once(CyclesFound,
                 [&] { Cycles = std::make_unique<ProfileCycles>(*Profile); });
  return Cycles.get();
}

void Link::setPassDefaults(bool HasSamples) {
  std::call_once(PassDefaultsSet, [&] {
    // No option is left to parse.
    Inputs.reset();
    linktune::setPassDefaults(Options::fromCommandLine(), HasSamples);
  });
}

double Link::inlineThreshold() {
  std::call_once(InliningPlanned, [&] {
    double Budget = Options::fromCommandLine().InlineBudget;
    InlineThreshold = planFor(Budget).threshold();
  });
  return InlineThreshold;
}
