int price(int X) {
  if (X < 0)
    __builtin_trap();
  int Sum = X * X;
  return Sum + 7;
}

// Once this is inlined into a product, InstCombine drops the select's weights.
int sign(bool Positive) { return __builtin_expect(Positive, true) ? 1 : -1; }
