//===- Link.cpp - What all the back ends of a link share ------------------===//

#include "lto/Link.h"
#include "lto/CommandLine.h"
#include "lto/Warnings.h"
#include "lto/host/LLVMOptions.h"
#include "lto/host/LinkFlags.h"
#include "lto/host/Statistics.h"
#include "lto/plan/FindLinkage.h"
#include "lto/plan/RustInputs.h"
#include "llvm/Support/ManagedStatic.h"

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

Link::Link() { keepStatistics(); }

Link::~Link() {
  printStatistics();
  if (ThePlan)
    printWarnings(*ThePlan, Found.take(), samples(), command());
}

const SampleProfile *Link::samples() const {
  return Profile ? &Profile->samples() : nullptr;
}

Error Link::readProfile(StringRef Path) {
  if (Path.empty())
    return Error::success();
  Expected<std::unique_ptr<SampleProfile>> Read = SampleProfile::read(Path);
  if (!Read)
    return Read.takeError();
  if (Command && parsedOptions().Rematch)
    rehashForLink(**Read, *Command);
  Profile = std::make_unique<SharedProfile>(std::move(*Read));
  return Error::success();
}

Error Link::adopt(Plan Made) {
  ThePlan = std::make_unique<Plan>(std::move(Made));
  if (ThePlan->Opts.PrintPlan)
    ThePlan->print(errs());
  return joinErrors(setDefaults(ThePlan->EarlyDefaults),
                    setImportLists(ThePlan->Imports));
}

Error Link::start(LinkerCommand Given) {
  std::lock_guard<std::mutex> Lock(Mutex);
  Command = std::move(Given);
  // Read the profile now, so that a bad one stops even a link that the cache
  // could serve. LLD gives an empty or missing profile the same cache key as no
  // profile.
  if (Error E = readProfile(Command->SampleProfile))
    return E;
  return adopt(planLink(parsedOptions(), samples(), *Command));
}

Plan Link::planFor(Stage Running) const {
  Options Opts = parsedOptions();
  if (Running == Stage::Compile)
    return planModule(Opts, samples(), Linkage());
  if (Running == Stage::None) {
    // When opt runs passes by name, assume that the module is part of an
    // ordinary executable.
    Linkage Assumed = assumeOrdinary();
    Assumed.MayFold = false;
    return planModule(Opts, samples(), std::move(Assumed));
  }
  if (Opts.OneJob == Options::JobsLink::None)
    return planBackEnds(Opts, samples(), commandOfThisProcess());
  return planBackEnds(Opts, samples(),
                      Opts.OneJob == Options::JobsLink::Ordinary
                          ? assumeOrdinary()
                          : Linkage());
}

void Link::startIfNeeded(Stage Running, StringRef ProfilePath) {
  std::lock_guard<std::mutex> Lock(Mutex);
  if (Command && ProfilePath != Command->SampleProfile)
    stopOnError(createStringError(
        "the profile is named in arguments that Linktune cannot read, such as "
        "a pipe; give it on the command line or in a regular file"));
  if (ThePlan)
    return;
  ProfileError = toString(readProfile(ProfilePath));
  stopOnError(adopt(planFor(Running)));
}

Error Link::takeProfileError() {
  std::lock_guard<std::mutex> Lock(Mutex);
  if (ProfileError.empty())
    return Error::success();
  return createStringError(std::exchange(ProfileError, ""));
}
