// Prints a sum. With an argument it then does wrong, for a sanitizer to catch.

#include "Library.h"
#include <stdio.h>
#include <string.h>

static unsigned Unwound;
struct Guard {
  ~Guard() { ++Unwound; }
};

__attribute__((noinline)) unsigned byVirtual(unsigned X, const Only &O) {
  const Shape &S = shape(X);
  X = O.apply(X);
  X = S.area(X);
  return X + S.sides();
}

__attribute__((noinline)) unsigned byPointer(unsigned X) {
  X = LocalStep(X);
  X = GlobalStep(X);
  return X + 1;
}

__attribute__((noinline)) unsigned byName(unsigned X) {
  NeverRead = X;
  return direct(X) + Table[X % 4] + NeverWritten;
}

__attribute__((noinline)) unsigned byInvoke(unsigned X) {
  try {
    Guard G;
    return risky(X);
  } catch (const Refusal &R) {
    return R.Code + 1;
  }
}

__attribute__((noinline)) unsigned byCoroutine(unsigned X) {
  Generator G = generate(X);
  for (G.Handle.resume(); !G.Handle.done(); G.Handle.resume())
    X += G.Handle.promise().Value;
  return X;
}

static unsigned ofAnotherType(long) { return 0; }

static unsigned doWrong(const char *What, int Two) {
  if (!strcmp(What, "pointer")) {
    GlobalStep =
        reinterpret_cast<Step>(reinterpret_cast<void *>(ofAnotherType));
    return byPointer(0);
  }
  if (!strcmp(What, "virtual"))
    return byVirtual(0, reinterpret_cast<const Only &>(shape(Two)));
  const volatile unsigned *volatile Start = Table;
  return Start[2 + Two];
}

int main(int Argc, char **Argv) {
  if (Argc == 2)
    return doWrong(Argv[1], Argc) & 0;
  unsigned X = 1;
  for (unsigned I = 0; I < 300000; ++I) {
    X = byInvoke(byName(byPointer(byVirtual(X + I, only()))));
    // Something must be cooler than the rest, or not all of that would be hot.
    if (I % 2)
      X = byCoroutine(X);
  }
  printf("%u %u\n", X, Unwound);
}
