//===- System.h - Descriptors, errors and small files -----------*- C++ -*-===//
//
// What every part of the recorder needs in order to talk to the kernel.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_X86_SYSTEM_H
#define LINKTUNE_TOOLS_RECORD_LINUX_X86_SYSTEM_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <fcntl.h>
#include <unistd.h>
#include <utility>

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

/// The text of /proc/\p Id/\p Name. It is empty if the task has gone.
inline std::string readProc(pid_t Id, const llvm::Twine &Name) {
  auto Text = llvm::MemoryBuffer::getFileAsStream("/proc/" + llvm::Twine(Id) +
                                                  "/" + Name);
  return Text ? (*Text)->getBuffer().str() : "";
}

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_X86_SYSTEM_H
