//===- Version.cpp - Refuses a host of another version --------------------===//

#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>

// In another version of LLVM, the plugin's cl::opt constructors crash before
// the host can compare versions. This runs before them, and uses only LLVM's C
// interface, which is stable.
__attribute__((constructor(101))) static void checkHostVersion() {
  unsigned Major = 0;
  LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  fprintf(stderr,
          "linktune: error: this plugin is for LLVM %d, but was loaded into "
          "LLVM %u; use clang-%d and its LLD, or a Linktune built for LLVM "
          "%u\n",
          LLVM_VERSION_MAJOR, Major, LLVM_VERSION_MAJOR, Major);
  std::_Exit(1);
}
