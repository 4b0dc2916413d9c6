//===- BranchWords.h - What a name suggests ---------------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHWORDS_H
#define LINKTUNE_PLUGIN_ANALYSIS_PREDICTOR_BRANCHWORDS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace linktune {

/// Roughly, the later ones are the rarer work.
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
