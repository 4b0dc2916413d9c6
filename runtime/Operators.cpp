//===- Operators.cpp - Free lists for new and delete too ------------------===//
//
// These operators are not exported, so only the executable's own code calls
// them. Otherwise they would replace some of a library's own operators and not
// the others. When the lists are closed, each passes its calls to the operator
// that it hides, which is the next one in the dynamic loader's search order.
//
// The size that is passed to operator delete is ignored. Some programs pass a
// wrong size, which does no harm with the library's operator.
//
//===----------------------------------------------------------------------===//

#include "runtime/FreeLists.h"
#include <new>

namespace {

/// An operator that one of ours hides.
struct Hidden {
  const char *Symbol;
  std::atomic<void *> Address = nullptr;
};

enum Operator {
  New,
  NewArray,
  Delete,
  DeleteArray,
  SizedDelete,
  SizedDeleteArray
};

} // namespace

static Hidden Operators[] = {{"_Znwm"},  {"_Znam"},   {"_ZdlPv"},
                             {"_ZdaPv"}, {"_ZdlPvm"}, {"_ZdaPvm"}};

/// Also looks up the operators that ours hide, which are needed whatever the
/// result.
static bool hasStandardOperators() {
  // This reference also keeps the C++ runtime in a link with --as-needed.
  const void *Cxx = libraryOf(reinterpret_cast<void *>(std::get_new_handler));
  bool AreStandard = true;
  for (Hidden &Next : Operators) {
    Next.Address = dlsym(RTLD_NEXT, Next.Symbol);
    AreStandard &= libraryOf(Next.Address) == Cxx;
  }
  return AreStandard;
}

template <typename Result, typename... Types>
[[gnu::noinline]] static Result callHidden(Operator Which, Types... Arguments) {
  if (!Operators[Which].Address)
    start();
  void *Address = Operators[Which].Address;
  return reinterpret_cast<Result (*)(Types...)>(Address)(Arguments...);
}

[[gnu::noinline]] static void *allocateSlowly(size_t Bytes, Operator Which) {
  noteTaken(Bytes);
  if (void *Block = ProcessKey ? malloc(Bytes) : nullptr)
    return Block;
  // The library's operator calls the new handler, or throws.
  return callHidden<void *>(Which, Bytes);
}

[[gnu::always_inline]] static inline void *allocate(size_t Bytes,
                                                    Operator Which) {
  return hasBlockFor(Bytes) ? pop(listForRequest(Bytes))
                            : allocateSlowly(Bytes, Which);
}

template <typename... Size>
[[gnu::always_inline]] static inline void release(Operator Which, void *Block,
                                                  Size... Bytes) {
  areOpen() ? push(Block) : callHidden<void>(Which, Block, Bytes...);
}

void *operator new(size_t Bytes) { return allocate(Bytes, New); }
void *operator new[](size_t Bytes) { return allocate(Bytes, NewArray); }
void operator delete(void *Block) noexcept { release(Delete, Block); }
void operator delete[](void *Block) noexcept { release(DeleteArray, Block); }
void operator delete(void *Block, size_t Bytes) noexcept {
  release(SizedDelete, Block, Bytes);
}
void operator delete[](void *Block, size_t Bytes) noexcept {
  release(SizedDeleteArray, Block, Bytes);
}
