//===- Main.cpp - A small query engine ------------------------------------===//
//
// Linktune's bundled example. It answers a file of queries, such as
//
//   sum units * price where country = 'FR' and discount > 5
//
// over a stream of orders. Like many C++ programs, it spends its time in small
// virtual functions, and in functions of other files that are mostly checks for
// cases that seldom arise. Only a profile tells the compiler which those are.
//
//===----------------------------------------------------------------------===//

#include "Query.h"

#include <fstream>
#include <iostream>

int main(int Argc, char **Argv) try {
  std::ifstream File(Argc == 4 ? Argv[1] : "");
  if (!File) {
    std::cerr << "usage: " << Argv[0] << " QUERY-FILE ORDERS SEED\n";
    return 2;
  }
  std::vector<Query> Queries;
  for (std::string Line; std::getline(File, Line);)
    if (!Line.empty() && Line[0] != '#')
      Queries.emplace_back(Line);

  constexpr long BatchSize = 200;
  Orders Source(std::stoull(Argv[3]));
  for (long Left = std::stol(Argv[2]); Left > 0; Left -= BatchSize) {
    std::vector<Row> Batch = Source.nextBatch(std::min(Left, BatchSize));
    for (Query &Each : Queries)
      Each.add(Batch);
  }

  for (const Query &Each : Queries)
    std::cout << Each.Total.toNumber() << '\t' << Each.Text << '\n';
  return 0;
} catch (const std::exception &Error) {
  std::cerr << "error: " << Error.what() << '\n';
  return 1;
}
