//===- Link.cpp - What all the back ends of a link share ------------------===//

#include "lto/Link.h"
#include "lto/Options.h"
#include "lto/Warnings.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/Support/ManagedStatic.h"

using namespace llvm;
using namespace linktune;

static ManagedStatic<Link> TheLink;

Link &Link::get() { return *TheLink; }

Link::Link() = default;

Link::~Link() {
  printWarnings(Found.take(), Profile.get(), Command ? &*Command : nullptr);
}

Error Link::begin(LinkerCommand Given) {
  Command = std::move(Given);
  if (Command->SampleProfile.empty())
    return Error::success();
  return profile(Command->SampleProfile).takeError();
}

Expected<const SampleProfile *> Link::profile(StringRef Path) {
  Error Failure = Error::success();
  std::call_once(ProfileRead, [&] {
    ErrorAsOutParameter Out(&Failure);
    setLLVMDefaultsForSamples();
    Failure = SampleProfile::read(Path).moveInto(Profile);
  });
  if (Failure)
    return Failure;
  return Profile.get();
}
