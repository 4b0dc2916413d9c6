//===- Suffixes.h - How a link finds this folder's code ---------*- C++ -*-===//
//
// Each follows the symbol of the library function that the code stands in for.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_RUNTIME_SUFFIXES_H
#define LINKTUNE_RUNTIME_SUFFIXES_H

#define LINKTUNE_FAST_SUFFIX ".linktune.fast"

/// Profiles leave out what follows ".part.", so the next recording names the
/// function that the source calls.
#define LINKTUNE_LISTS_SUFFIX ".part.lists"

#endif // LINKTUNE_RUNTIME_SUFFIXES_H
