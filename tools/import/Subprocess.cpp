//===- Subprocess.cpp - Running perf and llvm-profgen ---------------------===//

#include "tools/import/Subprocess.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace linktune;

Expected<ScratchFile> ScratchFile::create() {
  SmallString<128> Path;
  if (std::error_code Failure =
          sys::fs::createTemporaryFile("linktune", "txt", Path))
    return createStringError("cannot make a temporary file: " +
                             Twine(Failure.message()) + "; check TMPDIR");
  sys::RemoveFileOnSignal(Path);
  return ScratchFile(Path);
}

ScratchFile::~ScratchFile() {
  if (Path.empty())
    return;
  consumeError(errorCodeToError(sys::fs::remove(Path)));
  sys::DontRemoveFileOnSignal(Path);
}

Expected<std::unique_ptr<MemoryBuffer>> ScratchFile::read() const {
  return errorOrToExpected(MemoryBuffer::getFile(Path));
}

Expected<std::unique_ptr<MemoryBuffer>>
linktune::runProgram(ArrayRef<StringRef> Command) {
  Expected<ScratchFile> Output = ScratchFile::create();
  if (!Output)
    return Output.takeError();
  Expected<ScratchFile> Log = ScratchFile::create();
  if (!Log)
    return Log.takeError();
  std::string Failure;
  int Status = sys::ExecuteAndWait(Command[0], Command, /*Env=*/std::nullopt,
                                   {StringRef(), Output->path(), Log->path()},
                                   /*SecondsToWait=*/0,
                                   /*MemoryLimit=*/0, &Failure);
  auto Messages = Log->read();
  if (!Messages)
    return Messages.takeError();
  StringRef Text = (*Messages)->getBuffer();
  if (Status)
    return createStringError(
        Command[0] + " failed: " + StringRef(Text.str() + Failure).trim());
  errs() << Text;
  return Output->read();
}
