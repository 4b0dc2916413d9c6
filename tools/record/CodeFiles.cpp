//===- CodeFiles.cpp - The files that recorded code came from -------------===//

#include "tools/record/CodeFiles.h"
#include "llvm/ADT/STLExtras.h"
#include <unistd.h>

using namespace llvm;
using namespace linktune;

/// Half of the usual limit on descriptors.
constexpr size_t MaxHeldFiles = 512;

CodeFiles::~CodeFiles() {
  for (const HeldFile &File : make_second_range(Held))
    close(File.FD);
}

unsigned CodeFiles::add(StringRef Name, StringRef Path) {
  sys::fs::UniqueID Id;
  if (sys::fs::getUniqueID(Path, Id))
    return Table.add(Name);
  auto Known = Held.find(Id);
  if (Known != Held.end())
    return Table.add(Known->second.Path);

  bool IsNamed = sys::fs::equivalent(Name, Path);
  int FD;
  if ((IsNamed && !HoldAll) || Held.size() == MaxHeldFiles ||
      sys::fs::openFileForRead(Path, FD))
    return Table.add(IsNamed ? Name : Path);
  HeldFile &File = Held[Id];
  File = {FD, Name.str(), "/proc/self/fd/" + std::to_string(FD)};
  return Table.add(File.Path);
}

StringRef CodeFiles::nameOf(StringRef Path) const {
  for (const HeldFile &File : make_second_range(Held))
    if (File.Path == Path)
      return File.Name;
  return Path;
}
