//===- InputObjects.cpp - The objects that a link may use -----------------===//

#include "lto/plan/InputObjects.h"
#include "lto/plan/LinkerCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace linktune;
using namespace llvm::object;

namespace {

class InputReader {
public:
  InputReader(const LinkerCommand &Command,
              function_ref<Error(const InputObject &)> Visit)
      : Command(Command), Visit(Visit),
        Files(Command.Search, *vfs::getRealFileSystem()) {}

  std::vector<std::string> run() &&;

private:
  void read(Expected<MemoryBufferRef> File, const InputObject &Object);
  Error readByKind(MemoryBufferRef File, const InputObject &Object);
  Error readArchive(MemoryBufferRef File, StringRef Path);
  Error readBitcode(MemoryBufferRef File, InputObject Object);
  Error readELF(MemoryBufferRef File, InputObject Object);
  void addDependency(StringRef Library);

  const LinkerCommand &Command;
  function_ref<Error(const InputObject &)> Visit;
  LinkerFiles Files;
  StringSet<> Dependencies;
};

} // namespace

void InputReader::addDependency(StringRef Library) {
  if (!Dependencies.insert(Library).second)
    return;
  Files.add(("-l" + Library).str(), /*Static=*/false);
  Files.add(("-l" + Library).str(), /*Static=*/true);
  Files.add(Library, /*Static=*/false);
}

Error InputReader::readBitcode(MemoryBufferRef File, InputObject Object) {
  Expected<IRSymtabFile> Table = readIRSymtab(File);
  if (!Table)
    return Table.takeError();
  for (StringRef Library : Table->TheReader.getDependentLibraries())
    addDependency(Library);
  Object.Bitcode = &*Table;
  return Visit(Object);
}

Error InputReader::readELF(MemoryBufferRef File, InputObject Object) {
  auto Opened = ObjectFile::createELFObjectFile(File);
  if (!Opened)
    return Opened.takeError();
  if (Command.UsesFatObjects && (*Opened)->isRelocatableObject())
    if (auto Bitcode =
            expectedToOptional(IRObjectFile::findBitcodeInObject(**Opened)))
      return readBitcode(*Bitcode, std::move(Object));

  Object.ELF = cast<ELFObjectFileBase>(Opened->get());
  for (ELFSectionRef Section : Object.ELF->sections())
    if (Section.getType() == ELF::SHT_LLVM_DEPENDENT_LIBRARIES)
      for (StringRef Library :
           split(expectedToOptional(Section.getContents()).value_or(""), '\0'))
        addDependency(Library);
  return Visit(Object);
}

Error InputReader::readArchive(MemoryBufferRef File, StringRef Path) {
  auto Library = Archive::create(File);
  if (!Library)
    return Library.takeError();
  Error Failure = Error::success();
  for (const Archive::Child &Child : (*Library)->children(Failure)) {
    StringRef Member = expectedToOptional(Child.getName()).value_or("");
    read(Child.getMemoryBufferRef(), {Path, (Path + "(" + Member + ")").str()});
  }
  return Failure;
}

Error InputReader::readByKind(MemoryBufferRef File, const InputObject &Object) {
  switch (identify_magic(File.getBuffer())) {
  case file_magic::archive:
    return readArchive(File, Object.Path);
  case file_magic::bitcode:
    return readBitcode(File, Object);
  case file_magic::elf_relocatable:
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
    return readELF(File, Object);
  default:
    // The linker takes no symbol from it either.
    return Error::success();
  }
}

void InputReader::read(Expected<MemoryBufferRef> File,
                       const InputObject &Object) {
  if (Error E = File ? readByKind(*File, Object) : File.takeError())
    Files.Unread.push_back("'" + Object.Name + "': " + toString(std::move(E)));
}

std::vector<std::string> InputReader::run() && {
  for (const std::string &Path : Command.Inputs)
    Files.addFound(Path);
  // The list grows in this loop, as objects name the libraries that they need.
  for (size_t I = 0; I < Files.Paths.size(); ++I) {
    std::string Path = Files.Paths[I];
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
    if (File)
      read((*File)->getMemBufferRef(), {Path, Path});
    else
      read(errorCodeToError(File.getError()), {Path, Path});
  }
  return std::move(Files.Unread);
}

std::vector<std::string>
linktune::forEachObject(const LinkerCommand &Command,
                        function_ref<Error(const InputObject &)> Visit) {
  return InputReader(Command, Visit).run();
}
