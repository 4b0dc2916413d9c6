//===- LinkedFile.cpp - An executable or a shared library -----------------===//

#include "tools/try/LinkedFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune::trial;

std::optional<LinkedFile> LinkedFile::open(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return std::nullopt;
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File || !File->getBinary()->isELF() ||
      File->getBinary()->isRelocatableObject() ||
      object::getBuildID(File->getBinary()).empty())
    return std::nullopt;
  return LinkedFile(std::move(*File));
}

std::string LinkedFile::buildID() const {
  return toHex(object::getBuildID(File.getBinary()));
}

std::string LinkedFile::digest() const {
  return utohexstr(xxh3_64bits(File.getBinary()->getData()));
}

uint64_t LinkedFile::loadedBytes() const {
  uint64_t Bytes = 0;
  for (object::ELFSectionRef Section : File.getBinary()->sections())
    if (Section.getFlags() & ELF::SHF_ALLOC && !Section.isVirtual())
      Bytes += Section.getSize();
  return Bytes;
}

bool LinkedFile::hasLineTables() const {
  return any_of(File.getBinary()->sections(), [](object::SectionRef Section) {
    return expectedToOptional(Section.getName()) == ".debug_line";
  });
}

std::string linktune::trial::buildIDAt(StringRef Path) {
  std::optional<LinkedFile> File = LinkedFile::open(Path);
  return File ? File->buildID() : "";
}
