// Tries one thing with operators new and delete, which its argument names.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <new>
#include <pthread.h>
#include <random>
#include <string_view>
#include <thread>
#include <vector>

// These are in a shared library, so no optimiser sees what they do.
extern "C" void *newElsewhere(size_t);
extern "C" void deleteElsewhere(void *);
extern "C" void *opaque(void *);

static void *allocate(size_t Bytes) { return opaque(operator new(Bytes)); }
static void release(void *Block) { operator delete(opaque(Block)); }

static void require(bool Holds, const char *What) {
  if (Holds)
    return;
  printf("failed: %s\n", What);
  exit(1);
}

/// A block that is in a list is out of a library's reach.
static bool hasLists() {
  release(allocate(1));
  auto Address = reinterpret_cast<uintptr_t>(allocate(200));
  release(reinterpret_cast<void *>(Address));
  void *Taken = newElsewhere(200), *Again = allocate(200);
  bool IsListed = reinterpret_cast<uintptr_t>(Again) == Address;
  deleteElsewhere(Taken);
  release(Again);
  return IsListed;
}

static void fillLists(size_t Count) {
  std::vector<void *> Blocks;
  for (size_t I = 0; I < Count; ++I)
    Blocks.push_back(allocate(I % 600));
  std::for_each(Blocks.begin(), Blocks.end(), release);
}

/// Each thread takes over the blocks that the last one left.
static void churn() {
  std::minstd_rand Random;
  std::vector<std::pair<char *, size_t>> Blocks(500);
  auto Work = [&] {
    for (int I = 0; I < 20000; ++I) {
      auto &[Block, Bytes] = Blocks[Random() % Blocks.size()];
      require(size_t(std::count(Block, Block + Bytes, char(Bytes))) == Bytes,
              "a block keeps its contents");
      // Programs get away with all of these.
      switch (Random() % 5) {
      case 0:
        operator delete(opaque(Block), Random() % 600);
        break;
      case 1:
        operator delete[](opaque(Block), Bytes);
        break;
      case 2:
        free(opaque(Block));
        break;
      case 3:
        release(Block);
        break;
      default:
        deleteElsewhere(Block);
      }
      Bytes = Random() % 1000 ? Random() % 600 : 300000;
      Block = static_cast<char *>(
          opaque(Random() % 5 ? operator new[](Bytes) : malloc(Bytes)));
      require(malloc_usable_size(Block) >= Bytes, "a block is large enough");
      memset(Block, char(Bytes), Bytes);
    }
  };
  for (int I = 0; I < 4; ++I)
    std::thread(Work).join();
  for (auto [Block, Bytes] : Blocks)
    release(Block);
}

static void checkMemory() {
  size_t Before = mallinfo2().uordblks;
  fillLists(100000);
  require(mallinfo2().uordblks - Before < 1 << 20, "the lists are bounded");

  // This destructor runs after the one that closes the lists.
  pthread_key_t Late;
  pthread_key_create(&Late, [](void *) { fillLists(2000); });
  for (int I = 0; I < 100; ++I)
    std::thread([&] {
      pthread_setspecific(Late, &Late);
      fillLists(2000);
    }).join();
  require(mallinfo2().uordblks - Before < 2 << 20, "threads give blocks back");

  // This one first deletes when no further destructor will run.
  static pthread_key_t Last;
  pthread_key_create(&Last, [](void *Round) {
    if (*static_cast<char *>(Round))
      pthread_setspecific(Last, static_cast<char *>(Round) + 1);
    else
      fillLists(2000);
  });
  for (int I = 0; I < 500; ++I) {
    pthread_t Thread;
    static char Rounds[] = "123";
    auto Arm = [](void *) -> void * {
      pthread_setspecific(Last, Rounds);
      return nullptr;
    };
    pthread_create(&Thread, nullptr, Arm, nullptr);
    pthread_join(Thread, nullptr);
  }
  require(mallinfo2().uordblks - Before < 24 << 20, "late lists are bounded");
}

/// Programs copy words that they never set, and read keys that they never made.
static void checkUnset() {
  for (int I = 0; I < 10; ++I) {
    void *Original = allocate(16), *Copy = allocate(16);
    memcpy(Copy, Original, 16);
    release(Copy);
    release(Original);
  }
  require(!pthread_getspecific(0), "key 0 is empty");
}

static void checkFailure() {
  static int Handled;
  std::set_new_handler([] {
    ++Handled;
    std::set_new_handler(nullptr);
  });
  volatile size_t TooMany = -1;
  try {
    allocate(TooMany);
  } catch (const std::bad_alloc &) {
    ++Handled;
  }
  require(Handled == 2, "new calls its handler, and then throws");
  require(!opaque(operator new(TooMany - 8, std::nothrow)), "nothrow new");
}

/// Listed nodes lie between buffers, which then are needed in a larger size.
template <typename Take, typename Give>
static void checkHoles(bool NodesFirst, Take TakeBuffer, Give GiveBuffer) {
  static void *Nodes[600], *Buffers[600];
  for (int I = 0; I < 600; ++I) {
    Buffers[I] = TakeBuffer(50000);
    Nodes[I] = allocate(24);
  }
  size_t Before = mallinfo2().arena;
  if (NodesFirst)
    std::for_each(std::begin(Nodes), std::end(Nodes), release);
  for (int I = 0; I < 600; ++I) {
    if (!NodesFirst)
      release(Nodes[I]);
    GiveBuffer(Buffers[I]);
  }
  for (int I = 0; I < 500; ++I)
    TakeBuffer(60000);
  require(mallinfo2().arena < Before * 1.25, "the freed buffers are merged");
}

int main(int, char **Arguments) {
  std::string_view What = Arguments[1];
  puts(hasLists() ? "lists" : "no lists");
  fflush(stdout);
  void *Block = allocate(40), *Other = allocate(40);
  if (What == "churn") {
    churn();
  } else if (What == "memory") {
    checkMemory();
  } else if (What == "holes") {
    checkHoles(
        /*NodesFirst=*/true, [](size_t Bytes) { return opaque(malloc(Bytes)); },
        [](void *Buffer) { free(Buffer); });
  } else if (What == "holes-elsewhere") {
    checkHoles(/*NodesFirst=*/false, newElsewhere, deleteElsewhere);
  } else if (What == "unset") {
    checkUnset();
  } else if (What == "failure") {
    checkFailure();
  } else if (What == "twice") {
    release(Block);
    release(Other);
  } else if (What == "thread") {
    release(Block);
    std::thread([&] {
      release(Other);
      release(Block);
    }).join();
    return 0;
  } else if (What == "elsewhere") {
    release(Block);
    deleteElsewhere(Block);
    allocate(40);
    return 0;
  } else if (What == "freed") {
    deleteElsewhere(Block);
  } else if (What == "forged") {
    alignas(16) static char Target[64];
    release(Block);
    *static_cast<char **>(opaque(Block)) = Target;
    allocate(40);
    return 0;
  }
  release(Block);
}
