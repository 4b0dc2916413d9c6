//===- Counts.cpp - Execution counts on machine code ----------------------===//

#include "tools/convert/Counts.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>

using namespace llvm;
using namespace linktune;

ArrayRef<Edge> linktune::edgesFrom(ArrayRef<Edge> Edges, CodeAddress Begin,
                                   CodeAddress End) {
  auto FirstFrom = [&](CodeAddress Address) {
    return partition_point(
        Edges, [&](const Edge &E) { return E.From.Begin < Address; });
  };
  return {FirstFrom(Begin), FirstFrom(End)};
}

ArrayRef<Edge> linktune::edgesFrom(ArrayRef<Edge> Edges, unsigned Binary) {
  return edgesFrom(Edges, makeCodeAddress(Binary, 0),
                   makeCodeAddress(Binary + 1, 0));
}

/// All zero for a file that is not there.
static std::array<uint64_t, 3> stampOf(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return {};
  return {
      Status.getUniqueID().getFile(), Status.getSize(),
      uint64_t(Status.getLastModificationTime().time_since_epoch().count())};
}

unsigned BinaryTable::add(StringRef Path) {
  std::pair File(Path.str(), stampOf(Path));
  auto Known = find(Files, File);
  if (Known != Files.end())
    return Known - Files.begin();
  Files.push_back(std::move(File));
  return Files.size() - 1;
}

std::string BinaryTable::realPath(unsigned Binary) const {
  if (!path(Binary).starts_with("/proc/"))
    return path(Binary).str();
  std::error_code NoLink;
  std::string Target =
      std::filesystem::read_symlink(Files[Binary].first, NoLink);
  StringRef Path = NoLink ? path(Binary) : Target;
  Path.consume_back(" (deleted)");
  return Path.str();
}

bool BinaryTable::isUnchanged(unsigned Binary) const {
  const auto &[Path, Stamp] = Files[Binary];
  return Stamp != decltype(Stamp){} && Stamp == stampOf(Path);
}
