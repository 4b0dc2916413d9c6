//===- LLVMOptions.cpp - Sets LLVM's global options -----------------------===//

#include "lto/host/LLVMOptions.h"
#include "lto/host/LinkFlags.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include <sys/mman.h>

using namespace llvm;
using namespace linktune;

static constexpr StringLiteral ImportLimit = "import-instr-limit",
                               ImportDecay = "import-instr-evolution-factor";
/// LLVM's own options that a plan depends on.
static constexpr StringLiteral ReadByPlan[] = {ImportLimit, ImportDecay,
                                               "profile-summary-cutoff-hot",
                                               "profile-summary-hot-count"};

static cl::Option *findOption(StringRef Name) {
  return cl::getRegisteredOptions().lookup(Name);
}

static Error lacks(const Twine &Option) {
  return createStringError(
      "this LLVM does not take -" + Option +
      ", which Linktune relies on; use the LLVM that it was built for");
}

Expected<PlainImportRule> linktune::readImportRule() {
  auto *Limit = static_cast<cl::opt<unsigned> *>(findOption(ImportLimit));
  auto *Decay = static_cast<cl::opt<float> *>(findOption(ImportDecay));
  if (!Limit || !Decay)
    return lacks(Limit ? ImportDecay : ImportLimit);
  return PlainImportRule{*Limit, *Decay};
}

Error linktune::setDefaults(ArrayRef<LLVMDefault> Defaults) {
  for (auto [Name, Value] : Defaults) {
    cl::Option *Option = findOption(Name);
    if (!Option || (!Option->getNumOccurrences() &&
                    Option->addOccurrence(/*pos=*/0, Name, Value)))
      return lacks(Name + "=" + Value);
  }
  return Error::success();
}

Error linktune::setImportLists(ArrayRef<ImportList> Lists) {
  // JSON cannot name a symbol that is not in UTF-8.
  auto IsText = [](StringRef Symbol) { return json::isUTF8(Symbol); };
  json::Object Workloads;
  for (const ImportList &List : Lists)
    if (IsText(List.Landmark))
      Workloads[List.Landmark] =
          json::Array(make_filter_range(List.Symbols, IsText));
  if (Workloads.empty())
    return Error::success();

  int File = memfd_create("imports", MFD_CLOEXEC);
  if (File < 0)
    return createStringError("cannot make a file for the import lists: " +
                             errnoAsErrorCode().message());
  raw_fd_ostream(File, /*shouldClose=*/false)
      << json::Value(std::move(Workloads));
  std::string Path = "/proc/self/fd/" + std::to_string(File);
  return setDefaults(LLVMDefault{"thinlto-workload-def", Path});
}

Error linktune::parseAhead(ArrayRef<std::string> Arguments) {
  SmallVector<const char *> Expanded;
  for (const std::string &Argument : Arguments)
    Expanded.push_back(Argument.c_str());
  BumpPtrAllocator Memory;
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Expanded))
    return E;
  for (StringRef Argument : Expanded) {
    auto [Name, Value] = Argument.ltrim('-').split('=');
    bool IsRead = Name.starts_with("linktune-")
                      ? Name != BuildIDOption
                      : is_contained(ReadByPlan, Name);
    // An unknown option is for LLD to report.
    if (cl::Option *Option = IsRead ? findOption(Name) : nullptr;
        Option && cl::ProvidePositionalOption(Option, Value, /*i=*/0))
      return createStringError("cannot use -mllvm " + Argument);
  }
  return Error::success();
}
