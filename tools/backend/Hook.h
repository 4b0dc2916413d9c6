//===- Hook.h - What a job and its hook in Clang tell each other *- C++ -*-===//

#ifndef LINKTUNE_TOOLS_BACKEND_HOOK_H
#define LINKTUNE_TOOLS_BACKEND_HOOK_H

namespace linktune::backend {

/// The environment variable that lists the pass plugins to run, one a line.
constexpr const char *PluginsVariable = "LINKTUNE_BACKEND_PLUGINS";

/// The environment variable that names the receipt: a file that the hook writes
/// after the back end has run. It is empty on success, and otherwise holds the
/// error message.
constexpr const char *ReceiptVariable = "LINKTUNE_BACKEND_RECEIPT";

} // namespace linktune::backend

#endif // LINKTUNE_TOOLS_BACKEND_HOOK_H
