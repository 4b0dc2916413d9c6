//===- SandboxPages.h - The sandbox's copies of pages -----------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_SANDBOXPAGES_H
#define LINKTUNE_TOOLS_RECORD_X86_SANDBOXPAGES_H

#include "tools/record/linux/Freestanding.h"
#include "tools/record/x86/Protocol.h"

namespace linktune::sandbox {

inline Arena &arena() { return *at<Arena>(ArenaAddress); }

inline void copy(void *To, const void *From, size_t Size) {
  asm volatile("rep movsb" : "+D"(To), "+S"(From), "+c"(Size) : : "memory");
}

/// Copies in the program's page at \p Address, if it has one and the arena
/// allows more.
bool fetchPage(uint64_t Address);

/// Readies the pages for a new burst: each is brought up to date or dropped.
void refreshPages();

/// Unmaps all that is not the sandbox's own.
void dropPages();

} // namespace linktune::sandbox

#endif // LINKTUNE_TOOLS_RECORD_X86_SANDBOXPAGES_H
