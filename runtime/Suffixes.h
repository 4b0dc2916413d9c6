//===- Suffixes.h - How a link finds this folder's code ---------*- C++ -*-===//
//
// A function in this folder is named after the library function that it
// replaces, with one of these suffixes.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_RUNTIME_SUFFIXES_H
#define LINKTUNE_RUNTIME_SUFFIXES_H

#define LINKTUNE_FAST_SUFFIX ".linktune.fast"

/// Names in a profile drop everything from ".part." on, so the next recording
/// counts these as calls of the function that the source names.
#define LINKTUNE_LISTS_SUFFIX ".part.lists"

#endif // LINKTUNE_RUNTIME_SUFFIXES_H
