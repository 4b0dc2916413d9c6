#include <stdio.h>

unsigned work(unsigned N);

int main(void) { printf("%u\n", work(3000000)); }
