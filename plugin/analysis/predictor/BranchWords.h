//===- BranchWords.h - What a name suggests ---------------------*- C++ -*-===//
//
// Guesses the purpose of a function or a global from the words in its name. For
// example, `growBuffer` has the topic Grow, and `parse_error` has Fail.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHWORDS_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHWORDS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace linktune {

/// Ordered roughly from the most common kind of work to the rarest.
enum class Topic : uint8_t {
  Unknown,
  Fetch,
  Ask,
  Search,
  Put,
  Run,
  Make,
  Release,
  Convert,
  Prepare,
  Grow,
  Debug,
  Fail,
};

/// The greatest topic among the English words in the name of a function or a
/// global. Of a C++ name, scopes and parameters do not count.
Topic topicOf(llvm::StringRef Name);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHWORDS_H
