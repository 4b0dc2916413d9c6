//===- Value.cpp - A number, a text, or nothing ---------------------------===//

#include "Value.h"

#include <charconv>
#include <stdexcept>
#include <string>

bool Value::isTrue() const {
  return Kind == IsText ? !Text.empty() : Number != 0;
}

int64_t Value::toNumber() const {
  if (Kind != IsText)
    return Number;
  int64_t Result = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Error] = std::from_chars(Text.data(), End, Result);
  if (Error != std::errc() || Stop != End)
    throw std::runtime_error("'" + std::string(Text) + "' is not a number");
  return Result;
}

std::optional<int> Value::compare(const Value &Other) const {
  if (isMissing() || Other.isMissing())
    return std::nullopt;
  if (Kind == IsText && Other.Kind == IsText)
    return Text.compare(Other.Text);
  int64_t Left = toNumber(), Right = Other.toNumber();
  return (Left > Right) - (Left < Right);
}

Value Value::calculate(char Operator, const Value &Other) const {
  if (isMissing() || Other.isMissing())
    return Value();
  int64_t Left = toNumber(), Right = Other.toNumber(), Result = 0;
  bool Overflow;
  switch (Operator) {
  case '+':
    Overflow = __builtin_add_overflow(Left, Right, &Result);
    break;
  case '-':
    Overflow = __builtin_sub_overflow(Left, Right, &Result);
    break;
  case '*':
    Overflow = __builtin_mul_overflow(Left, Right, &Result);
    break;
  default:
    if (Right == 0)
      return Value();
    Overflow = Left == INT64_MIN && Right == -1;
    if (!Overflow)
      Result = Operator == '/' ? Left / Right : Left % Right;
  }
  if (Overflow)
    throw std::overflow_error(std::to_string(Left) + Operator +
                              std::to_string(Right) + " is too large");
  return Value(Result);
}
