//===- Strings.cpp - Fast paths for libstdc++'s std::string ---------------===//
//
// Before C++20, a program calls these members in the shared library. Each does
// little more than call memcpy or memcmp, through a second stub.
//
//===----------------------------------------------------------------------===//

#include "runtime/FastPath.h"
#include <stddef.h>

#define STRING "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
#define MEMBER(NAME) "_ZN" STRING NAME
#define CONST_MEMBER(NAME) "_ZNK" STRING NAME

static constexpr size_t NotFound = -1;

struct String {
  char *Data;
  size_t Length;
  union {
    char Local[16];
    size_t Allocated;
  };

  size_t capacity() const {
    return Data == Local ? sizeof(Local) - 1 : Allocated;
  }
  /// Whether \p Count characters fit after the first \p Kept.
  bool holds(size_t Kept, size_t Count) const {
    return Count <= capacity() - Kept;
  }
  /// Sets the length, and returns the characters. Filling them in afterwards
  /// leaves no value live across the call of memmove or memset.
  char *setLength(size_t New) {
    char *Characters = Data;
    Length = New;
    Characters[New] = 0;
    return Characters;
  }
};

FAST_PATH(MEMBER("9_M_appendEPKcm"), String *, append, String *S,
          const char *From, size_t Count) {
  size_t Old = S->Length;
  if (!USUALLY(S->holds(Old, Count)))
    return library::append(S, From, Count);
  // An empty view may have a null pointer, which memmove must not get. It is
  // memmove because programs append views of characters that they have just
  // removed from this string.
  if (Count)
    __builtin_memmove(S->Data + Old, From, Count);
  S->setLength(Old + Count);
  return S;
}

FAST_PATH(MEMBER("9_M_assignERKS4_"), void, assign, String *S,
          const String *From) {
  size_t Count = From->Length;
  const char *Characters = From->Data;
  if (!USUALLY(S != From && S->holds(0, Count)))
    return library::assign(S, From);
  __builtin_memmove(S->setLength(Count), Characters, Count);
}

/// Most callers replace all of the string, or its end.
FAST_PATH(MEMBER("10_M_replaceEmmPKcm"), String *, replace, String *S,
          size_t At, size_t Removed, const char *From, size_t Count) {
  if (!USUALLY(At + Removed == S->Length && S->holds(At, Count)))
    return library::replace(S, At, Removed, From, Count);
  // Copy first, since the new terminator may overwrite a character of From.
  if (Count)
    __builtin_memmove(S->Data + At, From, Count);
  S->setLength(At + Count);
  return S;
}

FAST_PATH(MEMBER("14_M_replace_auxEmmmc"), String *, fill, String *S, size_t At,
          size_t Removed, size_t Count, char With) {
  if (!USUALLY(At + Removed == S->Length && S->holds(At, Count)))
    return library::fill(S, At, Removed, Count, With);
  __builtin_memset(S->setLength(At + Count) + At, With, Count);
  return S;
}

FAST_PATH(MEMBER("6resizeEmc"), void, resize, String *S, size_t Length,
          char With) {
  if (!USUALLY(Length < S->Length))
    return library::resize(S, Length, With);
  S->setLength(Length);
}

/// The library rounds the capacity up only for a string that is growing, so a
/// new one gets exactly what it asks for.
FAST_PATH(MEMBER("9_M_createERmm"), char *, create, String *S, size_t *Capacity,
          size_t Old) {
  constexpr size_t SurelyAllowed = 1U << 30;
  if (!USUALLY(!Old && *Capacity < SurelyAllowed))
    return library::create(S, Capacity, Old);
  return static_cast<char *>(__builtin_operator_new(*Capacity + 1));
}

namespace library {
[[gnu::pure]] int compare(const String *, const char *) noexcept
    asm(CONST_MEMBER("7compareEPKc"));
} // namespace library

/// S == "text" calls this. The last line shows LLVM that different strings
/// never give zero, so a test for equality is left with no call at all.
FAST_PATH(CONST_MEMBER("7compareEPKc"), int, compareText, const String *S,
          const char *Text) {
  size_t Length = __builtin_strlen(Text);
  if (S->Length == Length && !__builtin_memcmp(S->Data, Text, Length))
    return 0;
  int Order = library::compare(S, Text);
  return Order ? Order : 1;
}

FAST_PATH(CONST_MEMBER("4findEcm"), size_t, find, const String *S, char Wanted,
          size_t From) {
  if (!USUALLY(From < S->Length))
    return NotFound;
  const void *Found =
      __builtin_memchr(S->Data + From, Wanted, S->Length - From);
  return Found ? static_cast<const char *>(Found) - S->Data : NotFound;
}
