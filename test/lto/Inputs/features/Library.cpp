#include "Library.h"

#define ROUND(K) X = (X ^ (X >> (K))) * (2654435761u + 2 * (K)) + (K);
#define FOUR(K) ROUND(K) ROUND(K + 1) ROUND(K + 2) ROUND(K + 3)
#define MIX(K) FOUR(K) FOUR(K + 2) FOUR(K + 4) FOUR(K + 6) FOUR(K + 8) FOUR(K)

const unsigned Table[4] = {3, 5, 7, 11};
unsigned NeverWritten = 13, NeverRead;
static thread_local unsigned Calls;

struct TheOnly : Only {
  unsigned apply(unsigned X) const override {
    MIX(3);
    return X;
  }
};
const Only &only() {
  static const TheOnly It;
  return It;
}

namespace {
struct Square : Shape {
  unsigned area(unsigned X) const override {
    MIX(4);
    return X;
  }
  unsigned sides() const override { return 4; }
};
} // namespace
struct Circle : Shape {
  unsigned area(unsigned X) const override { return 3 * X * X; }
  unsigned sides() const override { return 0; }
};
const Shape &shape(unsigned X) {
  static const Square Often;
  static const Circle Seldom;
  return X % 64 ? static_cast<const Shape &>(Often) : Seldom;
}

static unsigned localStep(unsigned X) {
  MIX(5);
  return X;
}
unsigned globalStep(unsigned X) {
  MIX(6);
  return X;
}
Step volatile LocalStep = localStep, GlobalStep = globalStep;

unsigned direct(unsigned X) {
  MIX(7);
  NeverRead = X;
  return X + Table[X % 4] + NeverWritten + ++Calls;
}

unsigned risky(unsigned X) {
  MIX(8);
  if (X % 8192 == 0)
    throw Refusal{X};
  return X;
}

Generator generate(unsigned X) {
  co_yield X = direct(X);
  co_yield X + 1;
}
