//===- Transfers.cpp - Keeps stops away from large transfers --------------===//

#include "tools/record/linux-x86/Transfers.h"
#include "tools/record/linux-x86/System.h"
#include "llvm/ADT/StringExtras.h"
#include <climits>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

using namespace llvm;
using namespace linktune;

/// A socket takes this much at once, unless its reader has fallen behind.
constexpr uint64_t SocketRoom = 64 << 10;

template <typename T>
static bool readFrom(pid_t Thread, const void *Address, T *Into, size_t Count) {
  iovec To = {Into, Count * sizeof(T)};
  iovec From = {const_cast<void *>(Address), To.iov_len};
  return process_vm_readv(Thread, &To, 1, &From, 1, 0) == ssize_t(To.iov_len);
}

static uint64_t sizeOfVector(pid_t Thread, const void *Address, size_t Count) {
  SmallVector<iovec> Pieces(std::min<size_t>(Count, IOV_MAX));
  uint64_t Size = 0;
  if (readFrom(Thread, Address, Pieces.data(), Pieces.size()))
    for (const iovec &Piece : Pieces)
      Size += Piece.iov_len;
  return Size;
}

static uint64_t sizeOfMessage(pid_t Thread, const void *Address) {
  msghdr Message;
  return readFrom(Thread, Address, &Message, 1)
             ? sizeOfVector(Thread, Message.msg_iov, Message.msg_iovlen)
             : 0;
}

/// The bytes that a call will wait to move in full, if its descriptor blocks.
static uint64_t sizeAwaited(pid_t Thread, const SystemCall &Call) {
  const auto &Arguments = Call.Arguments;
  const auto *Data = reinterpret_cast<const void *>(Arguments[1]);
  auto Waits = [](uint64_t Flags, uint64_t Needed = 0) {
    return (Flags & (MSG_DONTWAIT | Needed)) == Needed;
  };
  switch (Call.Number) {
  case SYS_write:
    return Arguments[2];
  case SYS_writev:
    return sizeOfVector(Thread, Data, Arguments[2]);
  case SYS_sendfile:
    return Arguments[3];
  case SYS_sendto:
    return Waits(Arguments[3]) ? Arguments[2] : 0;
  case SYS_recvfrom:
    return Waits(Arguments[3], MSG_WAITALL) ? Arguments[2] : 0;
  case SYS_sendmsg:
    return Waits(Arguments[2]) ? sizeOfMessage(Thread, Data) : 0;
  case SYS_recvmsg:
    return Waits(Arguments[2], MSG_WAITALL) ? sizeOfMessage(Thread, Data) : 0;
  default:
    return 0;
  }
}

bool linktune::isLargeTransfer(pid_t Thread, const SystemCall &Call) {
  uint64_t Size = sizeAwaited(Thread, Call);
  if (Size <= PIPE_BUF)
    return false;
  int FD = Call.Arguments[0];
  struct stat File;
  if (stat(procPath(Thread, "fd/" + Twine(FD)).c_str(), &File) ||
      !(S_ISFIFO(File.st_mode) ||
        (S_ISSOCK(File.st_mode) && Size > SocketRoom)))
    return false;
  return !(fieldOf(readProc(Thread, "fdinfo/" + Twine(FD)), "flags", 8) &
           O_NONBLOCK);
}

bool linktune::sleepsInLargeTransfer(ThreadInfo T) {
  // The call's number and its arguments, or else a word.
  std::string Text = readProc(T.Process, "task/" + Twine(T.Id) + "/syscall");
  SmallVector<StringRef, 9> Words;
  SplitString(Text, Words);
  SystemCall Call;
  if (Words.size() <= Call.Arguments.size() ||
      !to_integer(Words[0], Call.Number))
    return false;
  for (auto [Argument, Word] : zip_first(Call.Arguments, drop_begin(Words)))
    if (!to_integer(Word, Argument))
      return false;
  return isLargeTransfer(T.Id, Call);
}

bool linktune::writesInBulk(ThreadInfo T) {
  std::string Text = readProc(T.Process, "task/" + Twine(T.Id) + "/io");
  return fieldOf(Text, "wchar") > fieldOf(Text, "syscw") * SocketRoom;
}

static uint64_t timesSlept(pid_t Thread) {
  return statusNumber(Thread, "voluntary_ctxt_switches");
}

/// A running thread's clock moves only at a tick, of which a second has 100 or
/// more.
constexpr double Patience = 0.025;

Watch::Watch(ThreadInfo Thread)
    : Thread(Thread), TimesSlept(timesSlept(Thread.Id)),
      Clock(threadClock(Thread.Id)), Expiry(now() + Patience) {}

Watch::Finding Watch::look() const {
  // Several times as long as it takes to fill a pipe.
  constexpr double Convincing = 0.0005;
  bool HasRun = threadClock(Thread.Id) - Clock > Convincing;
  if (timesSlept(Thread.Id) != TimesSlept ||
      !isRunning(Thread.Process, Thread.Id))
    return Sleeps;
  return HasRun || now() > Expiry ? Computes : Undecided;
}
