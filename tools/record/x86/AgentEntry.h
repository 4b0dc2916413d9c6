//===- AgentEntry.h - The ways into the agent -------------------*- C++ -*-===//
//
// The agent's entry points, as offsets from the start of its code. Each is
// reached by a jump, not a call.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_X86_AGENTENTRY_H
#define LINKTUNE_TOOLS_RECORD_X86_AGENTENTRY_H

#include <cstdint>

namespace linktune::agent {

// Offset zero starts the agent. R13 holds the ID of the mailbox's segment, and
// RBX the program's entry point.

/// Entered in place of a `syscall` instruction, whose address is in R11. RCX
/// holds the address of a copy of that instruction that leads to AfterClone.
/// Both registers are free, because a system call overwrites them.
constexpr uint64_t BeforeCall = 8;

/// Entered after that copy. R11 holds the address at which to resume.
constexpr uint64_t AfterClone = 16;

} // namespace linktune::agent

#endif // LINKTUNE_TOOLS_RECORD_X86_AGENTENTRY_H
