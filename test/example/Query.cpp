//===- Query.cpp - A total over the orders that meet a condition ----------===//

#include "Query.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

namespace {

class Parser {
public:
  explicit Parser(const std::string &Text) : Rest(Text) { advance(); }

  void expect(const std::string &Wanted) {
    if (advance() != Wanted)
      throw std::runtime_error("expected " +
                               (Wanted.empty() ? "the end" : Wanted));
  }

  /// Reads operands joined by operators that bind tighter than \p Floor.
  ExprPtr parseExpr(int Floor = 0) {
    ExprPtr Left = parseOperand();
    for (int Level; (Level = precedence()) > Floor;) {
      std::string Operator = advance();
      Left = makeBinary(Operator, std::move(Left), parseExpr(Level));
    }
    return Left;
  }

private:
  /// Returns the current token, and reads the next.
  std::string advance() {
    Rest.remove_prefix(std::min(Rest.find_first_not_of(' '), Rest.size()));
    size_t Length = Rest.find_first_of(" ()+-*/%<>=");
    std::string_view Next = Rest.substr(0, std::max<size_t>(Length, 1));
    Rest.remove_prefix(Next.size());
    return std::exchange(Token, std::string(Next));
  }

  int precedence() const {
    static const std::map<std::string, int> Levels = {
        {"or", 1}, {"and", 2}, {"=", 3}, {"<", 3}, {">", 3},
        {"+", 4},  {"-", 4},   {"*", 5}, {"/", 5}, {"%", 5}};
    auto Found = Levels.find(Token);
    return Found == Levels.end() ? 0 : Found->second;
  }

  ExprPtr parseOperand() {
    std::string Word = advance();
    if (Word == "(") {
      ExprPtr Inner = parseExpr();
      expect(")");
      return Inner;
    }
    if (Word.size() > 1 && Word.front() == '\'' && Word.back() == '\'')
      return makeText(Word.substr(1, Word.size() - 2));
    auto Name = std::find(ColumnNames.begin(), ColumnNames.end(), Word);
    if (Name != ColumnNames.end())
      return makeColumn(Name - ColumnNames.begin());
    return makeNumber(Value(Word).toNumber());
  }

  std::string_view Rest;
  std::string Token;
};

} // namespace

Query::Query(const std::string &Text) : Text(Text) {
  Parser Input(Text);
  Input.expect("sum");
  Amount = Input.parseExpr();
  Input.expect("where");
  Condition = Input.parseExpr();
  Input.expect("");
}

void Query::add(const std::vector<Row> &Batch) {
  for (const Row &Order : Batch) {
    if (!Condition->evaluate(Order).isTrue())
      continue;
    Value Term = Amount->evaluate(Order);
    if (!Term.isMissing())
      Total = Total.calculate('+', Term);
  }
}
