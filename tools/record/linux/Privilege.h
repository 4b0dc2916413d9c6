//===- Privilege.h - Programs that tracing would change ---------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_PRIVILEGE_H
#define LINKTUNE_TOOLS_RECORD_LINUX_PRIVILEGE_H

#include "tools/record/Readiness.h"
#include <string>
#include <sys/stat.h>
#include <sys/xattr.h>

namespace linktune {

inline constexpr char CannotTrace[] =
    "cannot trace a process that is set-user-ID, is not dumpable, or is under "
    "a debugger";

/// Whether the file at \p Path is set-user-ID, is set-group-ID or has
/// capabilities, and would run without those privileges if we traced its exec.
inline bool losesPrivilege(const std::string &Path) {
  struct stat File;
  return !isTrustedTracer() && !stat(Path.c_str(), &File) &&
         (File.st_mode & (S_ISUID | S_ISGID) ||
          getxattr(Path.c_str(), "security.capability", nullptr, 0) > 0);
}

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_PRIVILEGE_H
