//===- Backend.cpp - linktune backend -------------------------------------===//
//
// Runs one job of a distributed ThinLTO link. Clang would run the same job with
// the same command line, but silently without the plugin. See backend/Job.h.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/Installation.h"
#include "tools/backend/Job.h"

using namespace llvm;
using namespace linktune;

static Expected<int> runBackend();
static Command Backend("backend",
                       "Run one distributed ThinLTO job, in place of clang",
                       runBackend, Command::TakesAnyArguments);

static cl::list<std::string>
    Usage(cl::Positional, cl::sub(Backend),
          cl::desc("-O2 -c -x ir IN.o -fthinlto-index=IN.o.thinlto.bc -o OUT.o "
                   "[-fprofile-sample-use=FILE] [-mllvm OPTION]..."));

static Expected<int> runBackend() {
  Expected<Installation> Files = Installation::find();
  if (!Files)
    return Files.takeError();
  ScratchFolder Folder;
  if (Error E = Folder.create())
    return E;
  Expected<backend::Job> Job =
      backend::planJob(Command::trailingArguments(), Folder);
  if (!Job)
    return Job.takeError();
  if (Job->OnlyPrint)
    backend::print(*Job, errs());
  else if (Error E = backend::run(std::move(*Job), Files->plugin(), Folder))
    return E;
  return 0;
}
