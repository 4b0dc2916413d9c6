//===- Privilege.h - Programs that tracing would change ---------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_PRIVILEGE_H
#define LINKTUNE_TOOLS_RECORD_LINUX_PRIVILEGE_H

#include <string>
#include <sys/stat.h>
#include <sys/xattr.h>

namespace linktune {

inline constexpr char CannotTrace[] =
    "cannot trace a process that is set-user-ID, is not dumpable, or is under "
    "a debugger";

/// Whether the file at \p Path is set-user-ID, is set-group-ID or has
/// capabilities. The kernel withholds these from a process that is traced.
inline bool grantsPrivilege(const std::string &Path) {
  struct stat File;
  return !stat(Path.c_str(), &File) &&
         (File.st_mode & (S_ISUID | S_ISGID) ||
          getxattr(Path.c_str(), "security.capability", nullptr, 0) > 0);
}

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_PRIVILEGE_H
