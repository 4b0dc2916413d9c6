//===- Segment.h - Memory that another process can attach -------*- C++ -*-===//
//
// A System V segment. Unlike a file in memory, it needs no descriptor and no
// path, and is not subject to `ulimit -f`.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_SEGMENT_H
#define LINKTUNE_TOOLS_RECORD_LINUX_SEGMENT_H

#include "tools/record/linux/System.h"
#include <sys/shm.h>

namespace linktune {

class Segment {
public:
  /// The segment is destroyed when the last process detaches from it.
  static llvm::Expected<Segment> create(size_t Size, int Mode) {
    int Id = shmget(IPC_PRIVATE, Size, SHM_NORESERVE | Mode);
    if (Id < 0)
      return systemError("cannot create shared memory");
    void *Address = shmat(Id, nullptr, 0);
    shmctl(Id, IPC_RMID, nullptr);
    if (reinterpret_cast<intptr_t>(Address) == -1)
      return systemError("cannot attach shared memory");
    return Segment(Id, Address);
  }

  int id() const { return Id; }
  template <typename T> T *as() const { return static_cast<T *>(Memory.get()); }

  /// Lets \p User attach it, as well as the user who made it.
  void shareWith(uid_t User) const {
    if (shmid_ds State; !shmctl(Id, IPC_STAT, &State)) {
      State.shm_perm.uid = User;
      shmctl(Id, IPC_SET, &State);
    }
  }

private:
  Segment(int Id, void *Address) : Id(Id), Memory(Address, shmdt) {}

  int Id;
  std::unique_ptr<void, int (*)(const void *)> Memory;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_SEGMENT_H
