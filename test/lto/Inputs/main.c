// The profiles beside this file count lines from the start of each function.

#include <stdio.h>

unsigned mix(unsigned X);

__attribute__((noinline)) unsigned often(unsigned N) {
  unsigned Sum = 0;
  for (unsigned I = 0; I < N; ++I)
    Sum += mix(I + Sum);
  return Sum;
}

__attribute__((noinline)) unsigned seldom(unsigned N) {
  unsigned Sum = 1;
  for (unsigned I = 0; I < N; ++I)
    Sum ^= mix(I * Sum);
  return Sum;
}

int main(int Argc, char **Argv) {
  printf("%u %u\n", often(Argc * 1000), seldom(Argc * 10));
  return 0;
}
