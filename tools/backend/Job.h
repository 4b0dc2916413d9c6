//===- Job.h - One job of a distributed ThinLTO link ------------*- C++ -*-===//
//
// A job has the command line of a Clang compile, and any of Clang's thousands
// of flags may change its object. So Clang itself runs the job, and Linktune
// only sees to it that the plugin runs too. For example,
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
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_BACKEND_JOB_H
#define LINKTUNE_TOOLS_BACKEND_JOB_H

#include "tools/Scratch.h"
#include "tools/backend/CommandLine.h"

namespace linktune::backend {

struct Job {
  /// The `clang -cc1` that compiles the bitcode.
  CommandLine Compile;
  /// What follows it, such as the assembler under -fno-integrated-as.
  std::vector<CommandLine> Later;
  /// The arguments had -###.
  bool OnlyPrint = false;
};

/// Turns the arguments that Clang would be given into the commands to run.
llvm::Expected<Job> planJob(llvm::ArrayRef<const char *> Arguments,
                            const ScratchFolder &Folder);

/// Prints the commands as `clang -###` does, but with `linktune backend` as the
/// compiler, so that running them runs the plugin.
void print(const Job &J, llvm::raw_ostream &OS);

/// Writes the job's output, whole or not at all.
llvm::Error run(Job J, llvm::StringRef Plugin, const ScratchFolder &Folder);

} // namespace linktune::backend

#endif // LINKTUNE_TOOLS_BACKEND_JOB_H
