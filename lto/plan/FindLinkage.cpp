//===- FindLinkage.cpp - Which runtime functions a link replaces ----------===//

#include "lto/plan/FindLinkage.h"
#include "lto/plan/InputObjects.h"
#include "lto/plan/LinkerCommand.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::object;
using namespace linktune;

/// The functions that assumeOrdinary() takes to be the system's.
static constexpr StringLiteral CommonFunctions[] = {
    "bcmp",   "memchr", "memcmp", "memcpy", "memmove",
    "memset", "strchr", "strcmp", "strlen", "strncmp"};

static bool isSystemRuntime(StringRef Path) {
  static const Regex Library(
      "^(lib(c|c_nonshared|m|m-[0-9.]+|pthread|gcc|gcc_eh|gcc_s|unwind|"
      "stdc\\+\\+|supc\\+\\+|c\\+\\+|c\\+\\+abi)|ld-linux[-a-z0-9]*)"
      "\\.(a|so[0-9.]*)$");
  return Library.match(sys::path::filename(Path));
}

static bool isDelete(StringRef Name) {
  return Name.starts_with("_ZdlPv") || Name.starts_with("_ZdaPv");
}

/// Whether a definition is only an instantiation of one of the C++ library's
/// templates. Those are weak, and behave as the library's do. A weak operator
/// new or delete is a real replacement.
static bool isCopy(StringRef Name, bool IsWeak) {
  return IsWeak && Name.starts_with("_Z") && !Name.starts_with("_Zn") &&
         !Name.starts_with("_Zd");
}

void RuntimeSurvey::define(StringRef Symbol, bool IsWeak, Provider By,
                           StringRef Path) {
  StringRef Name = Symbol.split('@').first;
  if (By != Provider::Program) {
    Runtime.try_emplace(Name, By);
    // The program may have its own archive called libc.a, ahead of the
    // system's. So if an archive and a library in another folder both define a
    // function, it counts as replaced. libgcc is exempt, as its archives are
    // never in the folder of its shared library.
    StringRef Folder = sys::path::parent_path(Path);
    if (By == Provider::StaticRuntime &&
        !sys::path::filename(Path).starts_with("libgcc"))
      ArchiveOf.try_emplace(Name, Folder);
    auto First = ArchiveOf.find(Name);
    if (First == ArchiveOf.end() || First->second == Folder)
      return;
  }
  if (!isCopy(Name, IsWeak))
    Own.insert(Name);
}

Error RuntimeSurvey::add(const InputObject &Input) {
  // Bitcode is the program's own, whatever its archive is called.
  if (Input.Bitcode) {
    for (const auto &Symbol : Input.Bitcode->TheReader.symbols())
      if (Symbol.isUndefined())
        CallsDelete |= isDelete(Symbol.getName());
      else if (Symbol.isGlobal())
        define(Symbol.getName(), Symbol.isWeak(), Provider::Program,
               Input.Path);
    return Error::success();
  }

  const ELFObjectFileBase &Object = *Input.ELF;
  bool IsShared = Object.getEType() == ELF::ET_DYN;
  Provider By = !isSystemRuntime(Input.Path) ? Provider::Program
                : IsShared                   ? Provider::SharedRuntime
                                             : Provider::StaticRuntime;
  std::vector<VersionEntry> Versions;
  if (By == Provider::SharedRuntime)
    if (Error E = Object.readDynsymVersions().moveInto(Versions))
      return E;

  for (auto [Index, Symbol] : enumerate(
           IsShared ? Object.getDynamicSymbolIterators() : Object.symbols())) {
    uint32_t Flags = 0;
    StringRef Name;
    if (Error E = joinErrors(Symbol.getFlags().moveInto(Flags),
                             Symbol.getName().moveInto(Name)))
      return E;
    // A link does not bind to a version that is kept only for old programs.
    bool IsOld = Index < Versions.size() && !Versions[Index].Name.empty() &&
                 !Versions[Index].IsVerDef;
    if ((Flags & SymbolRef::SF_Global) && !(Flags & SymbolRef::SF_Undefined) &&
        !IsOld)
      define(Name, Flags & SymbolRef::SF_Weak, By, Input.Path);
  }
  return Error::success();
}

Linkage RuntimeSurvey::finish(const LinkerCommand &Command, bool SawAll) && {
  Linkage Found;
  Found.Redirected = Command.Redirected;
  Found.NamedSections = Command.TextSections;
  if (!Command.Unread.empty() || Command.Relocatable)
    return Found;
  Found.IsExecutable = !Command.Shared;
  Found.CanHoldFreeLists = Found.IsExecutable && !Command.HasScript &&
                           !Command.Options.contains("emulated-tls");
  Found.CallsDelete = CallsDelete;
  Found.MayFold = Command.FoldsAll;
  Found.MayPreempt = Command.Preemptible;
  Found.Exports = Command.Exports;

  // An input that could not be read might replace anything.
  if (!SawAll)
    return Found;
  for (StringMapEntry<Provider> &Entry : Runtime)
    if (Own.contains(Entry.getKey()) ||
        Command.Redirected.contains(Entry.getKey()))
      Entry.setValue(Provider::Program);
  Found.Runtime = std::move(Runtime);
  return Found;
}

Linkage linktune::assumeOrdinary() {
  Linkage Assumed;
  Assumed.MayPreempt = false;
  for (StringRef Name : CommonFunctions)
    Assumed.Runtime[Name] = Provider::SharedRuntime;
  return Assumed;
}

bool linktune::isOrdinary(const Linkage &Actual) {
  return !Actual.MayPreempt && all_of(CommonFunctions, [&](StringRef Name) {
    return Actual.isInSharedRuntime(Name);
  });
}
