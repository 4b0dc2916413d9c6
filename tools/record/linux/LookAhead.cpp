//===- LookAhead.cpp - Records by looking ahead ---------------------------===//
//
// The main loop of look-ahead. The main thread handles the target's signals,
// its exit and its new threads. A second thread takes the bursts.
// docs/internals/look-ahead.md describes the method.
//
//===----------------------------------------------------------------------===//

#include "tools/record/Readiness.h"
#include "tools/record/linux/Methods.h"
#include "tools/record/linux/Stopper.h"
#include "tools/record/linux/Worker.h"

using namespace llvm;
using namespace linktune;

/// Records until the target says that it is over, and leaves no thread held.
static void run(Target &Program, Stopper &Stops, Sampler &Threads,
                ProgressFn Progress) {
  askForPromptWaking();
  Worker Server([&] { Stops.serve(); });
  if (!Server)
    Threads.noteObstacle(CannotStartThread);
  while (!Program.isOver()) {
    Progress(Threads.bursts());
    Program.wait(Server ? Stops.attend() : 1);
  }
  if (Server)
    Stops.finish();
}

Error linktune::lookAhead(Job &Program, ArrayRef<const char *> Command,
                          const RecordOptions &Options, Recording &Result,
                          ProgressFn Progress) {
  Sampler Threads(Result, Options);
  Expected<std::unique_ptr<Stopper>> Stops = createAgentStopper(Threads);
  if (!Stops)
    return Stops.takeError();
  if (Error E = Program.start(Command, [&](function_ref<void()> Proceed) {
        (*Stops)->launch(Program.pid(), Command[0], Proceed);
      }))
    return E;
  run(Program, **Stops, Threads, Progress);
  return Error::success();
}

Error linktune::lookAhead(Service &Program, const RecordOptions &Options,
                          Recording &Result, ProgressFn Progress) {
  if (Error E = checkPerfEvents())
    return Service::refuse(
        Program.pid(),
        "only a perf event can stop a running process without harm, and " +
            toString(std::move(E)) +
            " Or start the program under `linktune record --`, which needs "
            "none.");
  Sampler Threads(Result, Options);
  do
    run(Program, *createPerfStopper(Program.pid(), Threads), Threads, Progress);
  while (Program.suspendIfDue());
  return Error::success();
}
