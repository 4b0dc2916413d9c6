//===- Job.h - One job of a distributed ThinLTO link ------------*- C++ -*-===//
//
// In distributed ThinLTO, a separate Clang process (a "job") runs the back end
// for each object, and Clang ignores pass plugins there. A job has the command
// line of a Clang compile, and any of Clang's thousands of flags may change its
// output. So Linktune does not run the back end itself. It has Clang run the
// job, and makes sure that the plugin runs too. For example,
//
//   linktune backend -gz -c -x ir a.o -fthinlto-index=a.bc -o out.o
//
// takes three steps:
//
//  1. Driver.cpp asks `clang -###` for the commands that it would run. That is
//     one `clang -cc1`, unless the job has a separate assembler.
//  2. Run.cpp checks the object against its index, and runs those commands.
//  3. Inside Clang, Hook.cpp adds the plugin to the ThinLTO back end.
//
// Compared with a plain job, that costs one more process and one more read of
// the index. See docs/reference/distributed.md.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_BACKEND_JOB_H
#define LINKTUNE_TOOLS_BACKEND_JOB_H

#include "tools/Scratch.h"
#include "tools/backend/CommandLine.h"

namespace linktune::backend {

struct Job {
  /// The `clang -cc1` that compiles the bitcode.
  CommandLine Compile;
  /// Later commands, such as the assembler with -fno-integrated-as.
  std::vector<CommandLine> Later;
  /// Whether the arguments had -###, so the commands are only to be printed.
  bool OnlyPrint = false;
};

/// Turns the arguments that Clang would be given into the commands to run.
llvm::Expected<Job> planJob(llvm::ArrayRef<const char *> Arguments,
                            const ScratchFolder &Folder);

/// Prints the commands as `clang -###` does, but with `linktune backend` as the
/// compiler, so that running them runs the plugin.
void print(const Job &J, llvm::raw_ostream &OS);

/// Runs the job. The output file is replaced only if every command succeeds.
llvm::Error run(Job J, llvm::StringRef Plugin, const ScratchFolder &Folder);

} // namespace linktune::backend

#endif // LINKTUNE_TOOLS_BACKEND_JOB_H
