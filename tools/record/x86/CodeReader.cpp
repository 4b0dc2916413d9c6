//===- CodeReader.cpp - A process's code, and where it is from ------------===//

#include "tools/record/x86/CodeReader.h"
#include "plugin/profile/RunNotes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using sandbox::PageSize;

std::vector<uint8_t> CodeReader::readPage(uint64_t Address,
                                          const Mapping &M) const {
  return Process->read(Address,
                       std::min(PageSize + MaxBlockBytes, M.End - Address));
}

void CodeReader::update(pid_t Thread, std::vector<Mapping> Now) {
  Owner = Thread;
  Mappings = std::move(Now);
}

bool CodeReader::isCurrent() const {
  for (const auto &[Begin, S] : Sources) {
    const Mapping *M = findMapping(Mappings, Begin);
    if (!M || !M->Executable || !M->sameContents(S.Mapped) ||
        M->End < S.Mapped.End)
      return false;
    if (S.Mapped.isFileCode() && M->isFileCode())
      continue;
    for (const auto &[Address, P] :
         make_range(Pages.lower_bound(Begin), Pages.lower_bound(S.Mapped.End)))
      if (readPage(Address, *M) != P.Bytes)
        return false;
  }
  return true;
}

unsigned CodeReader::numberOf(const Mapping &M) const {
  return M.isFileCode() ? Files.add(M.Name, pathTo(Owner, M))
                        : BinaryTable::NoFile;
}

bool CodeReader::hasSameFiles() const {
  return all_of(make_second_range(Sources), [&](const Source &S) {
    const Mapping *M = findMapping(Mappings, S.Mapped.Begin);
    return M && numberOf(*M) == S.Binary;
  });
}

void CodeReader::clear() {
  Sources.clear();
  Pages.clear();
}

ArrayRef<uint8_t> CodeReader::read(uint64_t Address) {
  uint64_t Begin = Address & -PageSize;
  auto Known = Pages.find(Begin);
  if (Known == Pages.end()) {
    const Mapping *M = findMapping(Mappings, Address);
    if (!M || !M->Executable)
      return {};
    auto [Entry, IsNew] = Sources.try_emplace(M->Begin);
    Source &S = Entry->second;
    S.Mapped = *M;
    if (IsNew)
      S.Binary = numberOf(*M);
    Page P = {readPage(Begin, *M),
              makeCodeAddress(S.Binary, Begin - M->Begin + M->Offset)};
    Known = Pages.emplace(Begin, std::move(P)).first;
  }
  ArrayRef<uint8_t> Bytes = Known->second.Bytes;
  return Bytes.take_front(Address - Begin + MaxBlockBytes)
      .drop_front(std::min(Address - Begin, Bytes.size()));
}

std::string CodeReader::describe(uint64_t Address) const {
  const Mapping *M = findMapping(Mappings, Address);
  if (!M || !M->isFileCode())
    return NoFileName;
  return formatv("{0} at offset {1:x}", M->Name,
                 Address - M->Begin + M->Offset);
}

CodeAddress CodeReader::locate(uint64_t Address) const {
  CodeAddress Page = Pages.at(Address & -PageSize).Location;
  // A JIT can make any amount of code, so all of it is counted at address zero.
  return binaryOf(Page) == BinaryTable::NoFile ? 0 : Page + Address % PageSize;
}
