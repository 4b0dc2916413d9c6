#include <stdio.h>
#include <time.h>

unsigned step(unsigned X);

volatile unsigned Start = 27;

int main(void) {
  unsigned Steps = 0;
  while (clock() < CLOCKS_PER_SEC / 5)
    for (int I = 0; I < 10000; ++I) {
      Steps = 0;
      for (unsigned X = Start; X != 1; X = step(X))
        ++Steps;
    }
  printf("%u steps\n", Steps);
}
