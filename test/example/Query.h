//===- Query.h - A total over the orders that meet a condition ------------===//

#ifndef EXAMPLE_QUERY_H
#define EXAMPLE_QUERY_H

#include "Expr.h"

struct Query {
  std::string Text;
  ExprPtr Amount, Condition;
  Value Total{0};

  /// Reads "sum EXPR where EXPR", and throws if it cannot.
  explicit Query(const std::string &Text);

  void add(const std::vector<Row> &Batch);
};

#endif // EXAMPLE_QUERY_H
