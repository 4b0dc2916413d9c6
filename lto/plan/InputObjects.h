//===- InputObjects.h - The objects that a link may use ---------*- C++ -*-===//
//
// Opens each input of a link once, and each member of each archive. That is
// more than the link will use, because it does not repeat the linker's
// resolution. Libraries that objects ask for, with `#pragma comment(lib, ...)`,
// are opened too.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_LTO_PLAN_INPUTOBJECTS_H
#define LINKTUNE_LTO_PLAN_INPUTOBJECTS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::object {
class ELFObjectFileBase;
struct IRSymtabFile;
} // namespace llvm::object

namespace linktune {

struct LinkerCommand;

struct InputObject {
  /// The path of the object, or of the archive that holds it.
  llvm::StringRef Path;
  /// For messages: the path, or `archive(member)`.
  std::string Name;
  /// Exactly one of these is set. A fat LTO object counts as bitcode if the
  /// link will use its bitcode.
  const llvm::object::ELFObjectFileBase *ELF = nullptr;
  const llvm::object::IRSymtabFile *Bitcode = nullptr;
};

/// Calls \p Visit on each object, which is valid only during that call. Returns
/// the inputs that could not be read, or on which \p Visit failed, each with
/// the reason.
std::vector<std::string>
forEachObject(const LinkerCommand &Command,
              llvm::function_ref<llvm::Error(const InputObject &)> Visit);

} // namespace linktune

#endif // LINKTUNE_LTO_PLAN_INPUTOBJECTS_H
