//===- Image.cpp - A binary's memory, as it is once loaded ----------------===//

#include "tools/import/Image.h"

using namespace llvm;
using namespace linktune;

// Errors are ignored. At worst a jump table is not found, and its targets are
// then guessed.
Image::Image(const object::ELF64LEFile &File) {
  for (const auto &Header : cantFail(File.program_headers()))
    if (Header.p_type == ELF::PT_LOAD)
      if (auto Bytes = expectedToOptional(File.getSegmentContents(Header)))
        Segments.push_back({Header.p_vaddr, *Bytes});

  auto Sections = expectedToOptional(File.sections());
  for (const auto &Section : Sections.value_or(object::ELF64LE::ShdrRange()))
    if (Section.sh_type == ELF::SHT_RELA && Section.sh_flags & ELF::SHF_ALLOC)
      if (auto Entries = expectedToOptional(File.relas(Section)))
        for (const auto &Entry : *Entries)
          if (Entry.getType(/*isMips64EL=*/false) ==
              File.getRelativeRelocationType())
            Relocated.push_back({Entry.r_offset, Entry.r_addend});
  sort(Relocated);
}

ArrayRef<uint8_t> Image::bytesAt(uint64_t Address) const {
  for (auto [Begin, Bytes] : Segments)
    if (Address - Begin < Bytes.size())
      return Bytes.drop_front(Address - Begin);
  return {};
}

uint64_t Image::pointerAt(uint64_t Address) const {
  auto Found = lower_bound(Relocated, std::pair(Address, uint64_t(0)));
  if (Found != Relocated.end() && Found->first == Address)
    return Found->second;
  ArrayRef<uint8_t> Bytes = bytesAt(Address);
  return Bytes.size() < 8 ? 0 : support::endian::read64le(Bytes.data());
}
