//===- Agent.h - Between the agent and its entry points ---------*- C++ -*-===//
//
// The interface between the agent's portable code (AgentMain.cpp) and its entry
// points in assembly (x86/AgentEntry.cpp).
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_AGENT_H
#define LINKTUNE_TOOLS_RECORD_LINUX_AGENT_H

#include "tools/record/linux/Freestanding.h"
#include "tools/record/linux/Mailbox.h"

#pragma GCC visibility push(hidden)

namespace linktune::agent {

/// A system call that the program is about to make.
struct Call {
  /// Its number, and then its result if the agent makes it.
  long Number;
  uint64_t Arguments[6];
};

enum Outcome : int {
  /// The program makes the call as it would have.
  Pass,
  /// The agent has made it.
  Done,
  /// The hook makes the call, and the new thread or process then calls
  /// agentInChild().
  FollowChild,
};

extern "C" {
// Called by the processor-specific code. \p Entry is the program's entry point.
void agentStart(int MailboxSegment, uint64_t Entry);
Outcome agentBeforeCall(Call &C);
void agentInChild();

// Defined by the processor-specific code.
extern char AgentBase[];
void readThreadPointers(Interrupted &Thread);
}

} // namespace linktune::agent

#pragma GCC visibility pop

#endif // LINKTUNE_TOOLS_RECORD_LINUX_AGENT_H
