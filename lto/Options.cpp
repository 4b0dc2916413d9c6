//===- Options.cpp - The plugin's command-line options --------------------===//

#include "lto/Options.h"
#include "lto/CacheGuard.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace linktune;

namespace {
enum class Part { Summary };
} // namespace

static cl::OptionCategory Category("Linktune options");

static cl::opt<std::string>
    ProfileOpt("linktune-profile", cl::cat(Category), cl::value_desc("file"),
               cl::desc("The sample profile, under opt"));

static cl::list<Part> DisableOpt(
    "linktune-disable", cl::cat(Category), cl::CommaSeparated,
    cl::desc("Parts to turn off"),
    cl::values(clEnumValN(Part::Summary, "summary",
                          "Keep the summary that a module was compiled with")));

static cl::opt<std::string> BuildIDOpt(
    "linktune-build-id", cl::cat(Category), cl::Hidden,
    cl::desc("The plugin's build ID, which brings it into ThinLTO's cache key"),
    cl::callback([](const std::string &ID) { guardCache(ID); }));

Options Options::fromCommandLine() {
  Options O;
  O.ProfilePath = ProfileOpt;
  O.Summary = !is_contained(DisableOpt, Part::Summary);
  return O;
}

static void setLLVMDefault(StringRef Name, StringRef Value) {
  cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
  if (Option && !Option->getNumOccurrences())
    Option->addOccurrence(/*pos=*/0, Name, Value);
}

void linktune::setLLVMDefaultsForSamples() {
  // Clang 22 turns flow inference on for a compile, but tells the link nothing.
  setLLVMDefault("sample-profile-use-profi", "true");
}
