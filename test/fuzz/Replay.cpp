//===- Replay.cpp - Runs a fuzz target on files, without libFuzzer --------===//

#include "test/fuzz/Fuzzer.h"
#include "llvm/FuzzMutate/FuzzerCLI.h"

int main(int Argc, char **Argv) {
  return llvm::runFuzzerOnInputs(Argc, Argv, LLVMFuzzerTestOneInput);
}
