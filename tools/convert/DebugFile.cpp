//===- DebugFile.cpp - Debug information kept apart -----------------------===//

#include "tools/convert/DebugFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::object;
using namespace linktune;

std::optional<SectionRef> linktune::findSection(const ObjectFile &Object,
                                                StringRef Name) {
  for (const SectionRef &Section : Object.sections())
    if (expectedToOptional(Section.getName()) == Name)
      return Section;
  return std::nullopt;
}

static StringRef contentsOf(const ObjectFile &Object, StringRef Name) {
  std::optional<SectionRef> Section = findSection(Object, Name);
  return Section ? expectedToOptional(Section->getContents()).value_or("") : "";
}

bool linktune::lacksSplitUnit(DWARFUnit &Unit) {
  return Unit.getDWOId() &&
         Unit.getNonSkeletonUnitDIE().getDwarfUnit() == &Unit;
}

OwningBinary<ObjectFile> linktune::openDebugFile(const ObjectFile &Stripped,
                                                 StringRef Path,
                                                 StringRef DebugRoot) {
  if (findSection(Stripped, ".debug_line"))
    return {};

  SmallVector<std::string> Candidates;
  BuildIDRef ID = getBuildID(&Stripped);
  if (!ID.empty())
    if (auto Found = BuildIDFetcher({DebugRoot.str()}).fetch(ID))
      Candidates.push_back(*Found);

  // A link is a file's name, padded to four bytes, and its checksum.
  DataExtractor Link(contentsOf(Stripped, ".gnu_debuglink"),
                     Stripped.isLittleEndian(), /*AddressSize=*/0);
  uint64_t Offset = 0;
  StringRef Name = Link.getCStrRef(&Offset);
  Offset = alignTo(Offset, 4);
  uint32_t Checksum = Link.getU32(&Offset);
  SmallString<128> Real;
  if (!Name.empty() && !sys::fs::real_path(Path, Real)) {
    std::string Folder = sys::path::parent_path(Real).str();
    for (const std::string &Place :
         {Folder, Folder + "/.debug", DebugRoot.str() + Folder})
      Candidates.push_back(Place + "/" + Name.str());
  }

  for (const std::string &Candidate : Candidates) {
    auto File = expectedToOptional(ObjectFile::createObjectFile(Candidate));
    if (!File)
      continue;
    const ObjectFile &Debug = *File->getBinary();
    if (Debug.isELF() && findSection(Debug, ".debug_line") &&
        contentsOf(Debug, ".comment").contains("clang") &&
        (ID.empty() ? crc32(arrayRefFromStringRef(Debug.getData())) == Checksum
                    : getBuildID(&Debug) == ID))
      return std::move(*File);
  }
  return {};
}
