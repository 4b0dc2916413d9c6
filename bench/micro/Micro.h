//===- Micro.h - Timings of single parts on generated IR --------*- C++ -*-===//

#ifndef LINKTUNE_BENCH_MICRO_MICRO_H
#define LINKTUNE_BENCH_MICRO_MICRO_H

#include "llvm/Support/raw_ostream.h"
#include <chrono>

namespace linktune::micro {

/// Each of these prints a table.
void timeUpdater(llvm::raw_ostream &OS);
void timeEstimator(llvm::raw_ostream &OS);

template <typename Work> double seconds(Work Run) {
  auto Start = std::chrono::steady_clock::now();
  Run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
      .count();
}

} // namespace linktune::micro

#endif // LINKTUNE_BENCH_MICRO_MICRO_H
