//===- FindLinkage.cpp - Which runtime functions a link replaces ----------===//

#include "lto/FindLinkage.h"
#include "lto/LinkerCommand.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace llvm::object;
using namespace linktune;

/// The functions that a lone back end takes on trust.
static constexpr StringLiteral CommonFunctions[] = {
    "bcmp",   "memchr", "memcmp", "memcpy", "memmove",
    "memset", "strchr", "strcmp", "strlen", "strncmp"};

static bool isSystemRuntime(StringRef Path) {
  static const Regex Library(
      "^lib(c|c_nonshared|m|m-[0-9.]+|pthread|gcc|gcc_eh|gcc_s|unwind|"
      "stdc\\+\\+|supc\\+\\+|c\\+\\+|c\\+\\+abi)\\.(a|so[0-9.]*)$");
  return Library.match(sys::path::filename(Path));
}

/// A program has copies of many templates of the C++ library, which do the same
/// as the library's. The standard lets it replace only operators new and
/// delete.
static bool isReplaceable(StringRef Name) {
  return !Name.starts_with("_Z") || Name.starts_with("_Zn") ||
         Name.starts_with("_Zd");
}

namespace {

/// Collects the definitions of a link's inputs.
class Survey {
public:
  explicit Survey(const LinkerCommand &Command)
      : Command(Command), Paths(Command.Inputs) {}

  Expected<StringMap<Provider>> run() &&;

private:
  Error readFile(MemoryBufferRef File, bool IsSystem);
  Error readArchive(MemoryBufferRef File, bool IsSystem);
  Error readBitcode(MemoryBufferRef File);
  Error readELF(MemoryBufferRef File, bool IsSystem);
  void define(StringRef Symbol, Provider By);
  void addDependency(StringRef Library);

  const LinkerCommand &Command;
  /// Objects add to these, with `#pragma comment(lib, ...)`.
  std::vector<std::string> Paths;
  size_t Current = 0;
  StringMap<Provider> Runtime;
  /// For each function in a static runtime, the folder of the first such.
  StringMap<std::string> ArchiveOf;
  StringSet<> Own, Dependencies;
};

} // namespace

void Survey::define(StringRef Symbol, Provider By) {
  StringRef Name = Symbol.split('@').first;
  if (By != Provider::Program) {
    Runtime.try_emplace(Name, By);
    // The program's own archive may be called libc.a too, and come first.
    StringRef Folder = sys::path::parent_path(Paths[Current]);
    if (By == Provider::StaticRuntime)
      ArchiveOf.try_emplace(Name, Folder);
    auto First = ArchiveOf.find(Name);
    if (First == ArchiveOf.end() || First->second == Folder)
      return;
  }
  if (isReplaceable(Name))
    Own.insert(Name);
}

void Survey::addDependency(StringRef Library) {
  if (!Dependencies.insert(Library).second)
    return;
  LinkerFiles Found(Command.Search, *vfs::getRealFileSystem());
  Found.add(("-l" + Library).str(), /*Static=*/false);
  Found.add(("-l" + Library).str(), /*Static=*/true);
  Found.add(Library, /*Static=*/false);
  append_range(Paths, Found.Paths);
}

/// Bitcode is the program's own, whatever its archive is called.
Error Survey::readBitcode(MemoryBufferRef File) {
  Expected<IRSymtabFile> Table = readIRSymtab(File);
  if (!Table)
    return Table.takeError();
  for (const irsymtab::Reader::SymbolRef &Symbol : Table->TheReader.symbols())
    if (Symbol.isGlobal() && !Symbol.isUndefined())
      define(Symbol.getName(), Provider::Program);
  for (StringRef Library : Table->TheReader.getDependentLibraries())
    addDependency(Library);
  return Error::success();
}

Error Survey::readELF(MemoryBufferRef File, bool IsSystem) {
  auto Opened = ObjectFile::createELFObjectFile(File);
  if (!Opened)
    return Opened.takeError();
  const auto &Object = cast<ELFObjectFileBase>(**Opened);
  bool IsShared = Object.getEType() == ELF::ET_DYN;
  Provider By = !IsSystem  ? Provider::Program
                : IsShared ? Provider::SharedRuntime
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
      define(Name, By);
  }

  for (ELFSectionRef Section : Object.sections())
    if (Section.getType() == ELF::SHT_LLVM_DEPENDENT_LIBRARIES)
      for (StringRef Library :
           split(expectedToOptional(Section.getContents()).value_or(""), '\0'))
        addDependency(Library);
  return Error::success();
}

Error Survey::readArchive(MemoryBufferRef File, bool IsSystem) {
  auto Library = Archive::create(File);
  if (!Library)
    return Library.takeError();
  Error Failure = Error::success();
  for (const Archive::Child &Child : (*Library)->children(Failure)) {
    Expected<MemoryBufferRef> Member = Child.getMemoryBufferRef();
    if (Error E = Member ? readFile(*Member, IsSystem) : Member.takeError())
      return joinErrors(std::move(E), std::move(Failure));
  }
  return Failure;
}

Error Survey::readFile(MemoryBufferRef File, bool IsSystem) {
  switch (identify_magic(File.getBuffer())) {
  case file_magic::archive:
    return readArchive(File, IsSystem);
  case file_magic::bitcode:
    return readBitcode(File);
  case file_magic::elf_relocatable:
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
    return readELF(File, IsSystem);
  default:
    // The linker takes no symbol from it either.
    return Error::success();
  }
}

Expected<StringMap<Provider>> Survey::run() && {
  for (; Current < Paths.size(); ++Current) {
    auto File = MemoryBuffer::getFile(Paths[Current], /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
    if (!File)
      return errorCodeToError(File.getError());
    if (Error E = readFile(**File, isSystemRuntime(Paths[Current])))
      return E;
  }
  for (StringMapEntry<Provider> &Entry : Runtime)
    if (Own.contains(Entry.getKey()) ||
        Command.Redirected.contains(Entry.getKey()))
      Entry.setValue(Provider::Program);
  return std::move(Runtime);
}

Linkage linktune::findLinkage(const LinkerCommand &Command) {
  Linkage Found;
  Found.Redirected = Command.Redirected;
  Found.NamedSections = Command.TextSections;
  if (!Command.Complete || Command.Relocatable)
    return Found;
  Found.MayFold = Command.FoldsAll;
  Found.MayPreempt = Command.Preemptible;
  Found.Exports = Command.Exports;

  // An input that cannot be read might replace anything. The linker reports it.
  consumeError(Survey(Command).run().moveInto(Found.Runtime));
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
    return Actual.isLoadedFirst(Name);
  });
}
