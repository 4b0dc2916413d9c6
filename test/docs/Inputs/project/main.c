// Sums up a log. Its first line says how many requests to make of the rest.
#include <stdio.h>
#include <string.h>

unsigned digest(unsigned Sum, unsigned Byte);

static unsigned serve(unsigned Sum, const char *Request) {
  // works.sh needs strchr to be clearly hot, so it runs more often than serve.
  for (const char *Space = Request + Sum % 3; (Space = strchr(Space, ' '));)
    Request = ++Space;
  while (*Request)
    Sum = digest(Sum, *Request++);
  return Sum;
}

int main(int Count, char **Arguments) {
  FILE *Log = Count == 2 ? fopen(Arguments[1], "r") : NULL;
  char Request[80];
  unsigned Repeats, Sum = 0;
  if (!Log || fscanf(Log, "%u %79[^\n]", &Repeats, Request) != 2)
    return 1;
  while (Repeats--)
    Sum = serve(Sum, Request);
  printf("%u\n", Sum);
}
