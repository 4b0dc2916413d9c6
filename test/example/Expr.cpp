//===- Expr.cpp - Expression trees ----------------------------------------===//

#include "Expr.h"

namespace {

class Constant : public Expr {
public:
  explicit Constant(int64_t Number) : Result(Number) {}
  explicit Constant(std::string Text)
      : Storage(std::move(Text)), Result(Storage) {}
  Value evaluate(const Row &) const override { return Result; }

private:
  std::string Storage;
  Value Result;
};

class Column : public Expr {
public:
  explicit Column(size_t Index) : Index(Index) {}
  Value evaluate(const Row &Order) const override { return Order.at(Index); }

private:
  size_t Index;
};

class Binary : public Expr {
public:
  Binary(char Operator, ExprPtr Left, ExprPtr Right)
      : Operator(Operator), Left(std::move(Left)), Right(std::move(Right)) {}

protected:
  char Operator;
  ExprPtr Left, Right;
};

class Arithmetic : public Binary {
public:
  using Binary::Binary;
  Value evaluate(const Row &Order) const override {
    Value First = Left->evaluate(Order);
    return First.calculate(Operator, Right->evaluate(Order));
  }
};

class Comparison : public Binary {
public:
  using Binary::Binary;
  Value evaluate(const Row &Order) const override {
    Value First = Left->evaluate(Order);
    std::optional<int> Sign = First.compare(Right->evaluate(Order));
    if (!Sign)
      return Value();
    if (Operator == '=')
      return Value(*Sign == 0);
    return Value(Operator == '<' ? *Sign < 0 : *Sign > 0);
  }
};

/// "and" and "or", which evaluate their right side only if they must.
class Logic : public Binary {
public:
  using Binary::Binary;
  Value evaluate(const Row &Order) const override {
    Value First = Left->evaluate(Order);
    if (First.isTrue() == (Operator == '|'))
      return First;
    return Right->evaluate(Order);
  }
};

} // namespace

ExprPtr makeNumber(int64_t Number) {
  return std::make_unique<Constant>(Number);
}

ExprPtr makeText(std::string Text) {
  return std::make_unique<Constant>(std::move(Text));
}

ExprPtr makeColumn(size_t Index) { return std::make_unique<Column>(Index); }

ExprPtr makeBinary(const std::string &Operator, ExprPtr Left, ExprPtr Right) {
  if (Operator == "and" || Operator == "or")
    return std::make_unique<Logic>(Operator == "or" ? '|' : '&',
                                   std::move(Left), std::move(Right));
  if (Operator == "=" || Operator == "<" || Operator == ">")
    return std::make_unique<Comparison>(Operator[0], std::move(Left),
                                        std::move(Right));
  return std::make_unique<Arithmetic>(Operator[0], std::move(Left),
                                      std::move(Right));
}
