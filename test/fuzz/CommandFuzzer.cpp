//===- CommandFuzzer.cpp - Fuzzes the reading of the linker's arguments ---===//
//
// Each line of an input is an argument, up to an empty line. The rest is the
// response file "@more".
//
//===----------------------------------------------------------------------===//

#include "lto/plan/LinkerCommand.h"
#include "test/fuzz/Fuzzer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace linktune;

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto [Lines, More] = toStringRef(ArrayRef(Data, Size)).split("\n\n");
  auto Files = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  require(!Files->setCurrentWorkingDirectory("/"), "there is a root");
  Files->addFile("more", 0, MemoryBuffer::getMemBufferCopy(More));
  Files->addFile("lib/libx.a", 0, MemoryBuffer::getMemBuffer(""));

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Argv = {"ld.lld"};
  for (StringRef Line : split(Lines, '\n'))
    Argv.push_back(Saver.save(Line).begin()); // It adds a terminator.
  // The input's last option may take the first of these as its value.
  Argv.append({"a.o", "--lto-sample-profile=last", "-o", "app"});

  LinkerCommand Command = LinkerCommand::parse(Argv, Files);
  require(Command.SampleProfile == "last" && Command.Output == "app",
          "the last of each option holds");
  return 0;
}
