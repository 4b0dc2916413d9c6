//===- Expr.h - Expression trees ------------------------------------------===//

#ifndef EXAMPLE_EXPR_H
#define EXAMPLE_EXPR_H

#include "Orders.h"

#include <memory>
#include <string>

class Expr {
public:
  virtual ~Expr() = default;
  virtual Value evaluate(const Row &Order) const = 0;
};

using ExprPtr = std::unique_ptr<Expr>;

ExprPtr makeNumber(int64_t Number);
ExprPtr makeText(std::string Text);
ExprPtr makeColumn(size_t Index);
ExprPtr makeBinary(const std::string &Operator, ExprPtr Left, ExprPtr Right);

#endif // EXAMPLE_EXPR_H
