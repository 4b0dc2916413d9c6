//===- Memory.h - The memory of another process -----------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_MEMORY_H
#define LINKTUNE_TOOLS_RECORD_LINUX_MEMORY_H

#include "tools/record/linux/System.h"
#include "llvm/ADT/ArrayRef.h"
#include <climits>
#include <optional>
#include <sys/uio.h>

namespace linktune {

/// Reads the memory that \p Thread has now. Sets errno if it fails.
inline bool peek(pid_t Thread, uint64_t Address, void *Buffer, size_t Size) {
  iovec To = {Buffer, Size}, From = {reinterpret_cast<void *>(Address), Size};
  return process_vm_readv(Thread, &To, 1, &From, 1, 0) == ssize_t(Size);
}

/// Accesses /proc/PID/mem. It keeps referring to the address space that the
/// thread had when it was opened, even after an exec.
class Memory {
public:
  explicit Memory(pid_t Thread, int Access = O_RDONLY)
      : File(open(procPath(Thread, "mem").c_str(), Access | O_CLOEXEC)) {}

  explicit operator bool() const { return bool(File); }
  const Descriptor &descriptor() const { return File; }

  /// Returns less than \p Size if the memory ends first.
  std::vector<uint8_t> read(uint64_t Address, size_t Size) const {
    std::vector<uint8_t> Bytes(Size);
    Bytes.resize(
        std::max<ssize_t>(pread(*File, Bytes.data(), Size, Address), 0));
    return Bytes;
  }

  template <typename T> std::optional<T> read(uint64_t Address) const {
    T Value;
    if (pread(*File, &Value, sizeof(T), Address) != sizeof(T))
      return std::nullopt;
    return Value;
  }

  /// Reads a null-terminated path.
  std::string readPath(uint64_t Address) const {
    std::vector<uint8_t> Bytes = read(Address, PATH_MAX);
    return {Bytes.begin(), llvm::find(Bytes, 0)};
  }

  /// Can write even to read-only code. The process then gets a private copy of
  /// the page.
  bool write(uint64_t Address, llvm::ArrayRef<uint8_t> Bytes) const {
    return pwrite(*File, Bytes.data(), Bytes.size(), Address) ==
           ssize_t(Bytes.size());
  }

private:
  Descriptor File;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_MEMORY_H
