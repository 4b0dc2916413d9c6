//===- Output.cpp - Writing a file in one step ----------------------------===//

#include "tools/support/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <filesystem>
#include <unistd.h>

using namespace llvm;
using namespace linktune;

void linktune::installSignalHandlers() {
  sigset_t Ignored;
  sigemptyset(&Ignored);
  for (int Signal = 1; Signal != NSIG; ++Signal)
    if (struct sigaction Old;
        !sigaction(Signal, nullptr, &Old) && Old.sa_handler == SIG_IGN)
      sigaddset(&Ignored, Signal);
  // The first such call makes LLVM install all its handlers.
  sys::SetInterruptFunction(nullptr);
  for (int Signal = 1; Signal != NSIG; ++Signal)
    if (sigismember(&Ignored, Signal) > 0)
      signal(Signal, SIG_IGN);
}

/// Unlike real_path(), it follows a link to a file that is not there yet.
static Expected<std::string> followLinks(StringRef Start) {
  constexpr unsigned MaxLinks = 40;
  std::filesystem::path Path = Start.str();
  for (unsigned Step = 0; Step != MaxLinks; ++Step) {
    std::error_code NoLink;
    std::filesystem::path Target = std::filesystem::read_symlink(Path, NoLink);
    if (NoLink)
      return Path.string();
    Path = Path.parent_path() / Target;
  }
  return errorCodeToError(
      std::make_error_code(std::errc::too_many_symbolic_link_levels));
}

static Error writeFile(StringRef Path, function_ref<Error(int)> Write,
                       Links How) {
  if (Path == "-")
    return Write(STDOUT_FILENO);
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)) {
    int FD;
    if (std::error_code Failure = sys::fs::openFileForWrite(Path, FD))
      return errorCodeToError(Failure);
    Error Result = Write(FD);
    return joinErrors(std::move(Result),
                      errorCodeToError(sys::fs::closeFile(FD)));
  }

  Expected<std::string> Target =
      How == Links::Follow ? followLinks(Path) : Path.str();
  if (!Target)
    return Target.takeError();
  installSignalHandlers();
  auto Temporary = sys::fs::TempFile::create(*Target + ".tmp-%%%%%%");
  if (!Temporary)
    return Temporary.takeError();
  if (Error E = Write(Temporary->FD))
    return joinErrors(std::move(E), Temporary->discard());
  return Temporary->keep(*Target);
}

Error linktune::writeOutputFD(StringRef Path, function_ref<Error(int)> Write,
                              Links How) {
  // A write past `ulimit -f` is then an error, and not the end of the process.
  sigset_t TooLarge;
  sigemptyset(&TooLarge);
  sigaddset(&TooLarge, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &TooLarge, nullptr);
  if (Error E = writeFile(Path, Write, How))
    return createFileError(Path, std::move(E));
  return Error::success();
}

static Error writeStream(int FD, function_ref<void(raw_ostream &)> Write) {
  raw_fd_ostream OS(FD, /*shouldClose=*/false);
  Write(OS);
  return finishStream(OS);
}

Error linktune::writeOutput(StringRef Path,
                            function_ref<void(raw_ostream &)> Write) {
  return writeOutputFD(Path, [&](int FD) { return writeStream(FD, Write); });
}

Error linktune::writeOutput(StringRef Path, StringRef Text, Links How) {
  auto Write = [&](raw_ostream &OS) { OS << Text; };
  return writeOutputFD(
      Path, [&](int FD) { return writeStream(FD, Write); }, How);
}

Error linktune::finishStream(raw_fd_ostream &OS) {
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return errorCodeToError(Failure);
}
