//===- Driver.h - What the benchmark's drivers share ----------------------===//
//
// A driver is run as `driver INPUT TASK...`. It does each task to each of the
// documents in INPUT, which form feeds separate, and prints a checksum of the
// results.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_BENCH_DRIVER_H
#define LINKTUNE_BENCH_DRIVER_H

#include <cstdint>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace driver {

inline uint64_t Checksum = 0;

inline void noteNumber(uint64_t Value) {
  Checksum = Checksum * 1000003 + Value;
}

inline void noteText(std::string_view Text) {
  noteNumber(std::hash<std::string_view>()(Text));
}

using Task = std::function<void(const std::string &Document)>;

inline int run(int Argc, char **Argv,
               const std::map<std::string, Task> &Tasks) {
  std::ifstream Input(Argc > 2 ? Argv[1] : "");
  if (!Input) {
    std::cerr << "usage: " << Argv[0] << " INPUT TASK...\n";
    return 1;
  }
  std::vector<const Task *> Chosen;
  for (int I = 2; I < Argc; ++I)
    Chosen.push_back(&Tasks.at(Argv[I]));
  for (std::string Document; std::getline(Input, Document, '\f');)
    for (const Task *Do : Chosen)
      (*Do)(Document);
  std::cout << std::hex << Checksum << '\n';
  return 0;
}

} // namespace driver

#endif // LINKTUNE_BENCH_DRIVER_H
