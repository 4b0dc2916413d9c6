// Files, directories and devices.
//
// These return what they have moved so far, though they never block:
// read_zero, read_iter_zero, get_random_bytes_user, write_pool_user, filldir64
// and splice_from_pipe_next, which sendfile and copy_file_range use. Older
// kernels give EINTR from shmem_fallocate. The waits for locks, leases, FIFOs
// and notifications are restarted unless a handler runs.

#include "calls.h"
#include <sys/fanotify.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>

enum { Read, Readv, Write, Sendfile, Splice, CopyRange };

static int newMemoryFile(void) { return own(NEED(memfd_create("calls", 0))); }

static int openScratch(int Flags) {
  return own(MUST(open(scratchName(), O_CREAT | Flags, 0600)));
}

static void useDevice(const char *Path, long Amount) {
  int Device = own(NEED(open(Path, Now->Variant == Write ? O_RDWR : O_RDONLY)));
  if (Now->Variant == Read) {
    EXPECT(read(Device, Buffer, Amount), Amount);
  } else if (Now->Variant == Readv) {
    EXPECT(readv(Device, &(struct iovec){Buffer, Amount}, 1), Amount);
  } else if (Now->Variant == Write) {
    EXPECT(write(Device, Pattern, Amount), Amount);
  } else {
    int Sink = newMemoryFile();
    NEED(sendfile(Sink, Device, 0, 1));
    EXPECT(sendfile(Sink, Device, 0, Amount), Amount);
  }
}

static void useZero(void) { useDevice("/dev/zero", Size); }
static void useRandom(void) { useDevice("/dev/urandom", Size / 4); }

static void getRandom(void) {
  // The C library may answer without the kernel.
  EXPECT(syscall(SYS_getrandom, Buffer, Size / 4L, 0), Size / 4);
}

static void copyFile(void) {
  int Source = patternFile(), Sink = newMemoryFile();
  long Amount = Size;
  if (Now->Variant == Write) {
    EXPECT(write(Sink, Pattern, Size), Size);
  } else if (Now->Variant == Sendfile) {
    EXPECT(sendfile(Sink, Source, &(off_t){0}, Size), Size);
  } else if (Now->Variant == CopyRange) {
    NEED(copy_file_range(Source, &(off_t){0}, Sink, &(off_t){0}, 1, 0));
    EXPECT(copy_file_range(Source, &(off_t){0}, Sink, 0, Size, 0), Size);
  } else {
    openPipe();
    Amount = MUST(fcntl(Now->Far, F_GETPIPE_SZ));
    EXPECT(splice(Source, &(off_t){0}, Now->Far, 0, Amount, 0), Amount);
    EXPECT(splice(Now->Near, 0, Sink, 0, Amount, SPLICE_F_NONBLOCK), Amount);
  }
  EXPECT(pread(Sink, Buffer, Size, 0), Amount);
  CHECK(!memcmp(Buffer, Pattern, Amount));
}

static void allocateFile(void) {
  int File = newMemoryFile();
  EXPECT(fallocate(File, 0, 0, Size), 0);
}

static void listDirectory(void) {
  // A record takes 24 bytes for each of these names, and for "." and "..".
  enum { Entries = 100, Bytes = (Entries + 2) * 24 };
  static _Thread_local bool Made;
  mkdir("entries", 0700);
  int Directory = own(MUST(open("entries", O_RDONLY | O_DIRECTORY)));
  for (int I = 0; I < Entries && !Made; ++I) {
    char Name[4];
    sprintf(Name, "%d", I);
    close(MUST(openat(Directory, Name, O_CREAT | O_RDONLY, 0600)));
  }
  Made = true;
  MUST(lseek(Directory, 0, SEEK_SET));
  EXPECT(syscall(Now->Variant, Directory, Buffer, Size), Bytes);
}

static int openPatiently(const char *Path, int Flags) {
  for (;;) {
    compute();
    int Opened = open(Path, Flags);
    if (Opened >= 0)
      return own(Opened);
    expect("open", Opened, 0);
  }
}

/// Opens a new file, and gives it a path that lasts as long as the descriptor.
static int openNameless(int Flags, char Path[static 32]) {
  int File = openScratch(Flags);
  sprintf(Path, "/proc/self/fd/%d", File);
  unlink(scratchName());
  return File;
}

static void openFifoToWrite(void) { openPatiently(Now->Address, O_RDWR); }

static void openFifo(void) {
  static _Thread_local char Path[32];
  MUST(mkfifo(scratchName(), 0600));
  openNameless(O_PATH, Now->Address = Path);
  meanwhile(openFifoToWrite);
  openPatiently(Path, O_RDONLY);
}

static void giveUpLease(void) {
  EXPECT(fcntl(Now->Far, F_SETLEASE, F_UNLCK), 0);
}

static void breakLease(void) {
  char Path[32];
  Now->Far = openNameless(O_RDONLY, Path);
  NEED(fcntl(Now->Far, F_SETLEASE, F_RDLCK));
  // With no owner, breaking the lease raises no SIGIO.
  MUST(fcntl(Now->Far, F_SETOWN, 0));
  meanwhile(giveUpLease);
  openPatiently(Path, O_WRONLY);
}

/// Locks as the case's variant says, which is a command of fcntl or else 0.
static int lock(int File, int Command, bool Locked) {
  if (!Now->Variant)
    return flock(File, Locked ? LOCK_EX : LOCK_UN);
  return fcntl(File, Command,
               &(struct flock){.l_type = Locked ? F_WRLCK : F_UNLCK});
}

static void unlock(void) { INSIST(lock(Now->Far, F_OFD_SETLK, false), 0); }

static void awaitLock(void) {
  Now->Near = openScratch(O_RDWR);
  Now->Far = openScratch(O_RDWR);
  unlink(scratchName());
  NEED(lock(Now->Far, F_OFD_SETLK, true));
  meanwhile(unlock);
  EXPECT(lock(Now->Near, Now->Variant, true), 0);
}

static void modify(void) { EXPECT(pwrite(Now->Far, Pattern, 1, 0), 1); }

// Closing a watcher takes milliseconds, so each thread keeps its own.
static void awaitChange(void) {
  static _Thread_local struct {
    int Watcher, File;
  } Kept[2];
  bool Fanotify = Now->Variant;
  __typeof__(&*Kept) Mine = &Kept[Fanotify];
  if (!Mine->Watcher) {
    char Path[32];
    int File = openNameless(O_RDWR, Path);
    int Watcher = own(Fanotify ? NEED(fanotify_init(FAN_REPORT_FID, 0))
                               : NEED(inotify_init()));
    NEED(Fanotify
             ? fanotify_mark(Watcher, FAN_MARK_ADD, FAN_MODIFY, AT_FDCWD, Path)
             : inotify_add_watch(Watcher, Path, IN_MODIFY));
    Mine->File = MUST(dup(File));
    Mine->Watcher = MUST(dup(Watcher));
  }
  Now->Far = Mine->File;
  meanwhile(modify);
  long Got;
  do {
    compute();
    Got = read(Mine->Watcher, Buffer, Size);
    expect("read", Got,
           Fanotify ? ((struct fanotify_event_metadata *)Buffer)->event_len
                    : sizeof(struct inotify_event));
  } while (Got < 0);
}

static const Case Cases[] = {
    {"read, /dev/zero", useZero, Read},
    {"readv, /dev/zero", useZero, Readv},
    {"sendfile, /dev/zero", useZero, Sendfile},
    {"read, /dev/urandom", useRandom, Read},
    {"write, /dev/urandom", useRandom, Write},
    {"sendfile, /dev/urandom", useRandom, Sendfile},
    {"getrandom", getRandom},
    {"write and pread, tmpfs", copyFile, Write},
    {"sendfile, tmpfs", copyFile, Sendfile},
    {"splice, tmpfs", copyFile, Splice},
    {"copy_file_range, tmpfs", copyFile, CopyRange},
    {"fallocate, tmpfs", allocateFile},
#ifdef SYS_getdents
    {"getdents", listDirectory, SYS_getdents},
#endif
    {"getdents64", listDirectory, SYS_getdents64},
    {"open, FIFO", openFifo},
    {"open, leased file", breakLease},
    {"flock", awaitLock},
    {"fcntl with F_SETLKW", awaitLock, F_SETLKW},
    {"fcntl with F_OFD_SETLKW", awaitLock, F_OFD_SETLKW},
    {"read, inotify", awaitChange},
    {"read, fanotify", awaitChange, true},
};

void addFileCases(void) { ADD_CASES(Cases); }
