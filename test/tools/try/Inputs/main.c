// Usage: app MILLISECONDS [MILLISECONDS-IF-OPTIMISED]

#include "pace.h"
#include <stdio.h>
#include <stdlib.h>

int main(int Argc, char **Argv) {
  spend(atof(Argv[IS_OPTIMISED ? Argc - 1 : 1]));
  puts("done");
}
