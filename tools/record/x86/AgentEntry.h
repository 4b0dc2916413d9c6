//===- AgentEntry.h - The ways into the agent -------------------*- C++ -*-===//
//
// Each is jumped to, at this distance from the start of the agent.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_AGENTENTRY_H
#define LINKTUNE_TOOLS_RECORD_X86_AGENTENTRY_H

#include <cstdint>

namespace linktune::agent {

// At the start itself, R13 holds the mailbox's segment, and RBX the program's
// entry.

/// In place of a `syscall` instruction, whose address is in R11. RCX holds the
/// address of a copy of that instruction that leads to AfterClone. A system
/// call would have overwritten both registers.
constexpr uint64_t BeforeCall = 8;

/// After that copy. R11 holds the address at which to go on.
constexpr uint64_t AfterClone = 16;

} // namespace linktune::agent

#endif // LINKTUNE_TOOLS_RECORD_X86_AGENTENTRY_H
