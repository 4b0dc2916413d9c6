//===- Value.h - A number, a text, or nothing -----------------------------===//

#ifndef EXAMPLE_VALUE_H
#define EXAMPLE_VALUE_H

#include <cstdint>
#include <optional>
#include <string_view>

/// As in SQL, an operation on a missing value gives a missing value.
class Value {
public:
  Value() = default;
  explicit Value(int64_t Number) : Kind(IsNumber), Number(Number) {}
  explicit Value(std::string_view Text) : Kind(IsText), Text(Text) {}

  bool isMissing() const { return Kind == IsMissing; }
  bool isTrue() const;

  /// Converts a text, and throws if it does not hold a number.
  int64_t toNumber() const;

  /// Negative, zero or positive; nothing if either value is missing.
  std::optional<int> compare(const Value &Other) const;

  /// Applies one of + - * / %, and throws on overflow.
  Value calculate(char Operator, const Value &Other) const;

private:
  enum { IsMissing, IsNumber, IsText } Kind = IsMissing;
  int64_t Number = 0;
  std::string_view Text;
};

#endif // EXAMPLE_VALUE_H
