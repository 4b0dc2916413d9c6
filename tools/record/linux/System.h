//===- System.h - Descriptors, signals and small files ----------*- C++ -*-===//
//
// What every part of the recorder needs in order to talk to the kernel.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_SYSTEM_H
#define LINKTUNE_TOOLS_RECORD_LINUX_SYSTEM_H

#include "llvm/Support/Error.h"
#include <csignal>
#include <fcntl.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace linktune {

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int FD = -1) : FD(FD) {}
  Descriptor(Descriptor &&Other) noexcept : FD(std::exchange(Other.FD, -1)) {}
  Descriptor &operator=(Descriptor &&Other) noexcept {
    std::swap(FD, Other.FD);
    return *this;
  }
  ~Descriptor() {
    if (FD >= 0)
      close(FD);
  }

  explicit operator bool() const { return FD >= 0; }
  int operator*() const { return FD; }

private:
  int FD;
};

/// Keeps our descriptors off the numbers of any standard ones that are closed.
/// A program that we start still finds them closed.
inline void reserveStandardDescriptors() {
  for (int FD : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(FD, F_GETFD) < 0)
      open("/dev/null", O_RDWR | O_CLOEXEC);
}

/// "\p What: the reason", after a call that set errno.
inline llvm::Error systemError(const llvm::Twine &What, int Number = errno) {
  std::error_code Code(Number, std::generic_category());
  return llvm::createStringError(Code, What + ": " + Code.message());
}

/// The path of a file of this installation, given relative to its prefix.
std::string installedPath(llvm::StringRef Name);
inline constexpr char IncompleteInstallation[] =
    "Linktune's installation is incomplete; build or install it again";

/// The entries of \p Folder whose names are numbers.
std::vector<int> numbersIn(const llvm::Twine &Folder);

/// "/proc/\p Id/\p Name".
std::string procPath(pid_t Id, const llvm::Twine &Name);

/// The text of that file. It is empty if the task has gone.
std::string readProc(pid_t Id, const llvm::Twine &Name);

/// The first number on the line of \p Text that starts with \p Name and a
/// colon, or zero.
uint64_t fieldOf(llvm::StringRef Text, llvm::StringRef Name,
                 unsigned Radix = 10);

/// The number in /proc/sys/kernel/\p Name. It is zero if that is missing or
/// negative.
uint64_t kernelSetting(llvm::StringRef Name);

/// Yama's ptrace_scope, from 0 (no restriction) to 3 (no ptrace at all).
inline unsigned yamaScope() { return kernelSetting("yama/ptrace_scope"); }

/// Says why a thread could not open a perf event on itself, and what to do.
llvm::Error explainPerfFailure(int Number = errno);

/// The file that \p Process runs.
std::string executableOf(pid_t Process);

/// Lets this process open as many files as its hard limit allows.
void raiseFileLimit();

/// Seconds on a monotonic clock.
double now();

/// Asks the kernel to wake the calling thread, and those that it starts, with
/// as little delay as it can.
void askForPromptWaking();

sigset_t signalSet(std::initializer_list<int> Signals);

/// Takes one of the blocked signals in \p Set. Its number is zero if none came
/// within \p Seconds.
siginfo_t awaitSignal(const sigset_t &Set, double Seconds);

/// Stops this process by a signal that it has blocked, until it is continued.
void suspendBy(int Signal);

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_SYSTEM_H
