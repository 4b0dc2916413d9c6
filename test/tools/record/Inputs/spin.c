// Computes for the number of milliseconds that its argument gives.

#include "work.h"
#include <stdlib.h>

KEEP void step(void) { ++Sink; }

int main(int Count, char **Arguments) {
  FOR_MS(atoi(Arguments[Count - 1])) step();
}
