#define _GNU_SOURCE
#include "pace.h"
#include <stdio.h>
#include <string.h>
#include <time.h>

int holds(const char *Backwards) {
  static char File[1 << 20], Text[100];
  size_t Length = strlen(Backwards);
  for (size_t I = 0; I < Length; ++I)
    Text[I] = ((const volatile char *)Backwards)[Length - 1 - I];
  FILE *Self = fopen("/proc/self/exe", "rb");
  size_t Size = fread(File, 1, sizeof(File), Self);
  fclose(Self);
  return memmem(File, Size, Text, Length) != NULL;
}

static volatile unsigned State;

static unsigned step(unsigned X) { return X % 3 ? X * 5 + 1 : X / 3 + 7; }

void spend(double Milliseconds) {
  for (clock_t End = clock() + Milliseconds * CLOCKS_PER_SEC / 1000;
       clock() < End;)
    for (int I = 0; I < 10000; ++I)
      State = step(State);
}
