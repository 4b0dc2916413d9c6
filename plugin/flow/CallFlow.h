//===- CallFlow.h - Entry counts over a call graph --------------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_FLOW_CALLFLOW_H
#define LINKTUNE_PLUGIN_FLOW_CALLFLOW_H

#include "plugin/flow/Graph.h"

namespace linktune {

/// No function is estimated to be called more often than this.
constexpr double MaxEntryCount = 1e12;

/// The strongly connected components of \p Calls, callers first.
std::vector<llvm::SmallVector<unsigned, 1>> findComponents(const Graph &Calls);

/// How often each function of \p Calls is entered, when it is called
/// \p FromOutside times and each call of an edge's source makes \p Rate calls
/// of its target. Node 0 is a function like any other here.
///
/// Estimated rates can say that a recursion never ends. As it must, the calls
/// that lead from a function back to itself are scaled to less than one.
std::vector<double> countEntries(const Graph &Calls,
                                 llvm::ArrayRef<double> Rate,
                                 llvm::ArrayRef<double> FromOutside);

} // namespace linktune

#endif // LINKTUNE_PLUGIN_FLOW_CALLFLOW_H
