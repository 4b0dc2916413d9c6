//===- FastPath.h - The common cases of library functions -------*- C++ -*-===//
//
// A fast path replaces one hot call of a function of the C++ library, and is
// inlined there. It handles the common case itself, and calls the library for
// the rest. So the library still decides whatever may differ between its
// versions, such as how a string grows or what an exception says.
//
// A fast path may rely only on what the library's ABI fixes: the meaning of the
// symbol, and the layout of the objects that its inline functions use too. It
// must have no variable in memory, so that it adds nothing to its caller's
// frame.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_RUNTIME_FASTPATH_H
#define LINKTUNE_RUNTIME_FASTPATH_H

#include "runtime/Suffixes.h"

/// Begins the fast path of the function SYMBOL, whose parameters follow. In its
/// body, library::NAME is that function.
#define FAST_PATH(SYMBOL, RESULT, NAME, ...)                                   \
  namespace library {                                                          \
  RESULT NAME(__VA_ARGS__) asm(SYMBOL);                                        \
  }                                                                            \
  RESULT NAME(__VA_ARGS__) asm(SYMBOL LINKTUNE_FAST_SUFFIX);                   \
  RESULT NAME(__VA_ARGS__)

/// No profile has counts for the branches of a fast path, so they need a hint.
#define USUALLY(CONDITION) __builtin_expect_with_probability(CONDITION, 1, 0.8)

#endif // LINKTUNE_RUNTIME_FASTPATH_H
