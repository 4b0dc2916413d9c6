//===- WordLists.h - Tables that are written as lists of words --*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_WORDLISTS_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_WORDLISTS_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace linktune {

/// Maps each word to the meaning of its list. Spaces separate a list's words.
template <typename T>
llvm::StringMap<T>
mapWords(std::initializer_list<std::pair<T, llvm::StringRef>> Lists) {
  llvm::StringMap<T> Meanings;
  for (auto [Meaning, Words] : Lists)
    for (llvm::StringRef Word : llvm::split(Words, ' '))
      Meanings[Word] = Meaning;
  return Meanings;
}

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_WORDLISTS_H
