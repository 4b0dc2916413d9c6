#include "known.h"
#include <stdio.h>
#include <stdlib.h>

volatile unsigned V[64], Zero;
unsigned In[256], Out[256], Other[256];

void tally(const char *File, unsigned Line) { printf("%s:%u\n", File, Line); }

int main(int Count, char **Arguments) {
  for (unsigned I = 0; I < 256; ++I)
    In[I] = (I * (I + 1) / 2 * 77 + 5) % 256 + Zero;
  unsigned long Rounds = PERIOD * strtoul(Arguments[1], 0, 10);
  for (unsigned long Round = 0; Round < Rounds; ++Round) {
    AT step(Round % PERIOD);
  }
  unsigned Sum = 0;
  for (unsigned I = 0; I < 256; ++I)
    Sum = Sum * 31 + V[I % 64] + Out[I] * 3 + Other[I];
  printf("sum %u\n", Sum);
}
