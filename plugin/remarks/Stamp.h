//===- Stamp.h - The mark of a link that applied a profile ------*- C++ -*-===//
//
// A link that does not load the plugin may ignore its profile, and then no
// Linktune code runs that could warn of it. So a link that does apply a profile
// adds a line to the .comment section, beside the compiler's. The tools look
// for that line.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_REMARKS_STAMP_H
#define LINKTUNE_PLUGIN_REMARKS_STAMP_H

namespace llvm::object {
class ObjectFile;
} // namespace llvm::object

namespace linktune {

inline constexpr char Stamp[] = "Linktune: profile applied";

/// How a program or an object was made, as its .comment section tells.
enum class Origin {
  /// It has no such section, which some ways of stripping remove.
  Unknown,
  OtherLinker,
  /// By LLD, but Linktune applied no profile.
  LLD,
  Stamped
};
Origin originOf(const llvm::object::ObjectFile &File);

inline constexpr char OtherLinkerAdvice[] =
    "not linked by LLD, and GNU ld and gold cannot load Linktune; link with "
    "the flags of 'linktune config --ldflags'";

} // namespace linktune

#endif // LINKTUNE_PLUGIN_REMARKS_STAMP_H
