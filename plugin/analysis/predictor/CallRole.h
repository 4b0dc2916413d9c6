//===- CallRole.h - What a call is for --------------------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_CALLROLE_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_CALLROLE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace linktune {

/// Ordered by how much a role says about the code around the call. A group of
/// calls is summarised by its greatest role.
enum class CallRole : uint8_t {
  NoCall,
  Copy,
  Pure,
  Search,
  Compare,
  Leaf,
  Ordinary,
  Indirect,
  Recursive,
  Release,
  Allocate,
  /// Takes a string literal.
  Literal,
  Stream,
  /// Enlarges a container that is full, or is some other slow path.
  Grow,
  /// Takes a string literal and any number of arguments.
  Message,
  /// Initialises a static variable.
  Once,
  /// Is marked cold, throws, ends the program, or always leads to such a call.
  Rare,
};

/// The role of a function of libc or the C++ runtime, or else Ordinary.
CallRole libraryRole(llvm::StringRef Name);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_CALLROLE_H
