// known.prof has the exact counts of this program, so no line may move.

#include <stdlib.h>

unsigned big(unsigned X);
unsigned pinned(unsigned X);
unsigned native(unsigned X);
extern unsigned (*Mostly[16])(unsigned), (*Evenly[4])(unsigned);

__attribute__((noinline)) unsigned work(unsigned N) {
  unsigned Sum = 0;
  for (unsigned I = 0; I < N; ++I) {
    Sum += big(I + Sum);
    if (I % 4 == 0)
      Sum += pinned(Sum); // </script><b id="injected"> & <!--
    else
      Sum += rand();
    Sum += Mostly[I % 16](Sum);
    Sum += Evenly[I % 4](Sum);
    if (I % 8 == 1)
      Sum += native(Sum);
  }
  return Sum;
}

unsigned usual(unsigned X) { return X + 1; }

int main(int Argc, char **Argv) {
  unsigned Sum = 0;
  for (int I = 0; I < Argc * 100; ++I)
    Sum += work(Argc * 8000);
  return Sum == 1;
}
