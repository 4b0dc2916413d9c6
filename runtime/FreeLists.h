//===- FreeLists.h - Free lists in front of malloc --------------*- C++ -*-===//
//
// glibc's per-thread cache holds seven blocks of each size. A program that
// frees a tree and builds another soon overflows that, and pays for merging and
// splitting chunks. This file gives each thread a longer list for each size.
// Freeing pushes a block and allocating pops one, in about a dozen
// instructions. docs/internals/runtime.md has the limits that a user sees.
//
// Every block comes from malloc and can be passed to free, so code that does
// not use the lists need not know of them. A block's size is read from glibc's
// chunk header.
//
// A block on a list stops its free neighbours from merging, and a few thousand
// can fragment a whole heap. So the lists are emptied whenever the thread's use
// of memory has grown or shrunk by a megabyte. If it has shrunk, they stay
// empty until the thread next allocates. What other code frees is estimated
// from the free chunks beside a few blocks on the lists.
//
// A block on a list holds a link to the next and a check word, its "seal". Both
// are masked with a secret. Freeing a block that has a valid seal is a double
// free. If the seal is invalid when the block is popped, the block was
// overwritten, or was freed again by code that does not use the lists.
//
// All this is sound only with glibc's allocator, so the process checks that at
// start-up. If another was preloaded, or it runs under Valgrind, the lists stay
// closed and every call is passed on.
//
// A program gets this code once: through Malloc.cpp, or through Operators.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_RUNTIME_FREELISTS_H
#define LINKTUNE_RUNTIME_FREELISTS_H

#include "runtime/Suffixes.h"
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <initializer_list>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

/// A chunk is a block and the word before it, which holds the chunk's size.
/// Sizes are multiples of a granule, and each has a list.
static constexpr size_t Granule = 16, HeaderBytes = sizeof(size_t);
static constexpr size_t SmallestChunk = 2 * Granule, NumLists = 31;
static constexpr size_t LargestBlock =
    SmallestChunk + (NumLists - 1) * Granule - HeaderBytes;
/// The flags in a header that say nothing of the chunk itself: that the chunk
/// before is in use, and that the arena is not the first.
static constexpr size_t PreviousInUse = 1, HarmlessFlags = PreviousInUse | 4;

/// The most threads that may have lists at a time. This also bounds the leak
/// from threads that open their lists in their last round of destructors, which
/// is too late to close them.
static constexpr unsigned MaxThreads = 64;

/// The lists are emptied when ThreadLists::Drift passes this in either
/// direction.
static constexpr size_t MaxDrift = 1 << 20;
/// Each time that a list has grown by Stretch blocks, its newest NumExamined
/// blocks are checked for free neighbours.
static constexpr unsigned Stretch = 16, NumExamined = 4;

/// The capacity of a list. The small sizes get more, because the nodes of trees
/// and lists are allocated and freed in thousands.
static constexpr size_t bytesInList(size_t List) {
  return (List < 8 ? 32 : 4) << 10;
}

namespace {

struct FreeBlock {
  /// In a block that glibc has cached, the seal is glibc's key.
  uintptr_t MaskedNext, Seal;
};

struct ThreadLists {
  FreeBlock *Heads[NumLists];
  /// How many more blocks each list takes.
  uint16_t Room[NumLists];
  /// Zero while the lists are closed.
  uintptr_t Secret;
  /// The bytes that were taken from glibc since the lists were last emptied,
  /// less those that were given back.
  int64_t Drift;
  bool WasOpened, HasNoRoom;
};

} // namespace

/// The key of glibc's cache, or zero if the lists are not to be used.
static std::atomic<uintptr_t> ProcessKey;
static std::atomic<unsigned> NumOpen;
static pthread_key_t AtThreadExit;
[[gnu::tls_model("local-exec")]] static thread_local ThreadLists Own;

static size_t listForRequest(size_t Bytes) {
  constexpr size_t Least = SmallestChunk - HeaderBytes;
  return Bytes < Least ? 0 : (Bytes - Least + Granule - 1) / Granule;
}

static size_t headerOf(const void *Block) {
  return __atomic_load_n(static_cast<const size_t *>(Block) - 1,
                         __ATOMIC_RELAXED);
}

/// The list for \p Block. If its header has any other flag or a misaligned
/// size, the rotation makes the result at least NumLists.
static size_t listOf(const void *Block) {
  return __builtin_rotateright64((headerOf(Block) & ~HarmlessFlags) -
                                     SmallestChunk,
                                 __builtin_ctzl(Granule));
}

[[noreturn, gnu::cold, gnu::noinline]] static void die(const char *Message) {
  [[maybe_unused]] ssize_t Written =
      write(STDERR_FILENO, Message, strlen(Message));
  abort();
}

/// The seal of a real link is never 0, which is the value that a live block
/// most often holds there.
static uintptr_t sealOf(const FreeBlock *Block, uintptr_t MaskedNext) {
  uintptr_t Next = MaskedNext ^ Own.Secret;
  return (Next ^ ~reinterpret_cast<uintptr_t>(Block)) * Own.Secret;
}

static FreeBlock *nextOf(const FreeBlock *Block) {
  if (Block->Seal != sealOf(Block, Block->MaskedNext))
    die("malloc: a freed block was overwritten or freed again\n");
  return reinterpret_cast<FreeBlock *>(Block->MaskedNext ^ Own.Secret);
}

static FreeBlock *pop(size_t List) {
  FreeBlock *Block = Own.Heads[List];
  Own.Heads[List] = nextOf(Block);
  ++Own.Room[List];
  // Clear the link and the seal, because a program may copy uninitialised
  // memory and so reveal the secret. The stores are volatile, or they would be
  // dropped before a call of free.
  const_cast<volatile uintptr_t &>(Block->MaskedNext) = 0;
  const_cast<volatile uintptr_t &>(Block->Seal) = 0;
  return Block;
}

/// Returns every block to glibc. Unless \p WithRoom is set, the lists then take
/// no more blocks.
[[gnu::cold, gnu::noinline]] static void emptyLists(bool WithRoom) {
  for (size_t List = 0; List < NumLists; ++List) {
    while (Own.Heads[List])
      free(pop(List));
    // The - 1 keeps the room from being a multiple of Stretch, which would send
    // a list's first block to pushAfterStretch().
    size_t Chunk = SmallestChunk + List * Granule;
    Own.Room[List] = WithRoom ? (bytesInList(List) - 1) / Chunk : 0;
  }
  Own.Drift = 0;
  Own.HasNoRoom = !WithRoom;
}

/// Call this before each allocation that the lists cannot serve.
[[gnu::always_inline]] static inline void noteTaken(size_t Bytes) {
  if (!Own.Secret)
    return;
  Own.Drift += Bytes < MaxDrift ? Bytes + HeaderBytes : 2 * MaxDrift;
  if (Own.Drift > int64_t(MaxDrift) || Own.HasNoRoom)
    emptyLists(/*WithRoom=*/true);
}

static void noteGiven(size_t Bytes) {
  Own.Drift -= Bytes < MaxDrift ? Bytes : 2 * MaxDrift;
  if (Own.Drift < -int64_t(MaxDrift))
    emptyLists(/*WithRoom=*/false);
}

[[gnu::noinline]] static void giveBack(void *Block) {
  noteGiven(headerOf(Block));
  free(Block);
}

/// Estimates the free bytes that the newest Stretch blocks of \p List keep from
/// merging. It counts the free chunk before each block, whose size glibc stores
/// in its last word.
static size_t holesBeside(size_t List) {
  size_t Bytes = 0;
  const FreeBlock *Block = Own.Heads[List];
  for (unsigned I = 0; Block && I < NumExamined; ++I, Block = nextOf(Block))
    if (!(headerOf(Block) & PreviousInUse))
      Bytes += headerOf(reinterpret_cast<const size_t *>(Block) - 1);
  return Bytes * (Stretch / NumExamined);
}

static void closeLists(void *) {
  emptyLists(/*WithRoom=*/false);
  Own.Secret = 0;
  --NumOpen;
}

static void openLists() {
  Own.WasOpened = true;
  if (++NumOpen > MaxThreads || pthread_setspecific(AtThreadExit, &Own)) {
    --NumOpen;
    return;
  }
  emptyLists(/*WithRoom=*/true);
  // The seal is multiplied by the secret, and an odd multiplier loses no bits.
  Own.Secret = ProcessKey | 1;
}

static const void *libraryOf(const void *Address) {
  Dl_info Found;
  return dladdr(Address, &Found) ? Found.dli_fbase : nullptr;
}

/// Returns the key that glibc writes in a block that it caches, or zero if the
/// allocator does not behave as expected.
static uintptr_t findKey() {
  // These are volatile so that the compiler cannot optimise the calls.
  auto *volatile Allocate = malloc;
  auto *volatile Free = free;
  auto *Block = static_cast<FreeBlock *>(Allocate(sizeof(FreeBlock)));
  // Valgrind gives the size that was asked for.
  bool IsChunk = malloc_usable_size(Block) == SmallestChunk - HeaderBytes &&
                 listOf(Block) == 0;
  if (IsChunk)
    Block->Seal = 0;
  Free(Block);
  // With no cache, MALLOC_PERTURB_ fills the block with one byte.
  uintptr_t Key = IsChunk ? Block->Seal : 0;
  return Key == __builtin_rotateright64(Key, 8) ? 0 : Key;
}

/// Whether the process has the operators that this file's includer expects.
static bool hasStandardOperators();

static void examineProcess() {
  if (!hasStandardOperators())
    return;
  // glibc's own malloc debugging library shows only in a versioned lookup.
  const void *C = libraryOf(gnu_get_libc_version());
  for (const char *Symbol : {"malloc", "calloc", "realloc", "free"})
    if (void *Found = dlsym(RTLD_NEXT, Symbol);
        libraryOf(Found) != C ||
        dlvsym(RTLD_NEXT, Symbol, "GLIBC_2.2.5") != Found)
      return;
  // Keep off key 0. Some programs read it before they have created their own
  // key, and expect a null value.
  pthread_key_t First;
  if (uintptr_t Key = findKey(); Key && !pthread_key_create(&First, nullptr) &&
                                 !pthread_key_create(&AtThreadExit, closeLists))
    ProcessKey = Key;
}

static void start() {
  static pthread_once_t Once = PTHREAD_ONCE_INIT;
  pthread_once(&Once, examineProcess);
}

/// Runs before the program's constructors, and after those of its libraries: a
/// preloaded wrapper of dlsym may not work until then.
[[gnu::used, gnu::section(".init_array.1")]] static void (*Start)() = start;

[[gnu::always_inline]] static inline bool hasBlockFor(size_t Bytes) {
  return __builtin_expect(
      Bytes <= LargestBlock && Own.Heads[listForRequest(Bytes)], true);
}

[[gnu::always_inline]] static inline void enlist(FreeBlock *Block,
                                                 size_t List) {
  --Own.Room[List];
  uintptr_t Link = reinterpret_cast<uintptr_t>(Own.Heads[List]) ^ Own.Secret;
  *Block = {Link, sealOf(Block, Link)};
  Own.Heads[List] = Block;
}

[[gnu::noinline]] static void pushAfterStretch(FreeBlock *Block, size_t List) {
  if (Own.Room[List])
    noteGiven(holesBeside(List));
  Own.Room[List] ? enlist(Block, List) : giveBack(Block);
}

/// The thread's lists must be open.
[[gnu::always_inline]] static inline void push(void *Pointer) {
  auto *Block = static_cast<FreeBlock *>(Pointer);
  auto Address = reinterpret_cast<uintptr_t>(Pointer);
  if (__builtin_expect(!Address || Address % Granule, false))
    return free(Block);
  size_t List = listOf(Block);
  if (__builtin_expect(List >= NumLists, false))
    return giveBack(Block);
  if (Block->Seal == sealOf(Block, Block->MaskedNext))
    die("free: double free detected in a free list\n");
  // The block may be in glibc's cache, or hold the key by chance. glibc can
  // tell which, and reports a double free.
  if (__builtin_expect(Block->Seal == ProcessKey, false))
    return giveBack(Block);
  if (__builtin_expect(Own.Room[List] % Stretch == 0, false))
    return pushAfterStretch(Block, List);
  enlist(Block, List);
}

/// Opens the thread's lists if it may have any, and says whether it did.
[[gnu::noinline]] static bool tryToOpen() {
  if (ProcessKey && !Own.WasOpened)
    openLists();
  return Own.Secret;
}

[[gnu::always_inline]] static inline bool areOpen() {
  return __builtin_expect(Own.Secret, true) || tryToOpen();
}

// The link redirects the program's calls of the C functions to these. The
// functions' addresses stay the library's, because programs compare them.
#define LISTED(RESULT, NAME, ...)                                              \
  RESULT NAME##Listed(__VA_ARGS__) asm(#NAME LINKTUNE_LISTS_SUFFIX);           \
  RESULT NAME##Listed(__VA_ARGS__)

// NOLINTBEGIN(misc-definitions-in-headers)
LISTED(void *, malloc, size_t Bytes) {
  if (hasBlockFor(Bytes))
    return pop(listForRequest(Bytes));
  noteTaken(Bytes);
  return malloc(Bytes);
}

LISTED(void *, calloc, size_t Count, size_t Each) {
  size_t Bytes;
  if (__builtin_mul_overflow(Count, Each, &Bytes) || !hasBlockFor(Bytes)) {
    noteTaken(Bytes);
    return calloc(Count, Each);
  }
  // glibc clears all of the block that malloc_usable_size counts. The program's
  // memset may be another, so these stores must not become a call.
  size_t List = listForRequest(Bytes);
  auto *Block = reinterpret_cast<char *>(pop(List));
  using Zeros [[gnu::vector_size(Granule), gnu::aligned(HeaderBytes)]] = char;
  for (size_t At = 0; At <= List; ++At)
    *reinterpret_cast<volatile Zeros *>(Block + HeaderBytes + At * Granule) =
        Zeros{};
  return Block;
}

LISTED(void *, realloc, void *Block, size_t Bytes) {
  if (!Block && hasBlockFor(Bytes))
    return pop(listForRequest(Bytes));
  size_t Had = Block && Own.Secret ? headerOf(Block) : 0;
  if (Bytes > Had)
    noteTaken(Bytes - Had);
  return realloc(Block, Bytes);
}

LISTED(void, free, void *Block) { areOpen() ? push(Block) : free(Block); }
// NOLINTEND(misc-definitions-in-headers)

#endif // LINKTUNE_RUNTIME_FREELISTS_H
