// Calls the generated functions on independent, skewed inputs, and prints how
// often each choice had each outcome, then a digest of the results.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define TWICE(F, I) F(I), F((I) + 1)
#define SIX(F, I) TWICE(F, I), TWICE(F, (I) + 2), TWICE(F, (I) + 4)
#define EIGHT(F, I) SIX(F, I), TWICE(F, (I) + 6)
#define INPUTS(Bit, Number, Real)                                              \
  EIGHT(Bit, 0), EIGHT(Number, 8), EIGHT(Number, 16), SIX(Real, 24)
#define BIT_TYPE(I) bool
#define NUMBER_TYPE(I) int
#define REAL_TYPE(I) float
#define BIT(I) (In[I] > 3)
#define NUMBER(I) In[I]

enum { NumInputs = 30, MaxOutcomes = 8 };

typedef int Function(INPUTS(BIT_TYPE, NUMBER_TYPE, REAL_TYPE), int, int, int,
                     int *, int *);
extern Function *const Functions[];

static unsigned (*Counts)[MaxOutcomes];

void count(int Choice, int Outcome) { ++Counts[Choice][Outcome]; }
int effect(int X) { return X; }

/// From 0 to 7. Each input has its own favourite.
static int draw(int Input) {
  static unsigned long long State = 1;
  State = State * 6364136223846793005ULL + 1442695040888963407ULL;
  return (State >> 33) % 10 < 6 ? Input * 3 % 8 : (int)(State >> 61);
}

int main(int Argc, char **Argv) {
  if (Argc != 3)
    return 2;
  long Runs = strtol(Argv[1], NULL, 10), NumChoices = strtol(Argv[2], NULL, 10);
  Counts = calloc(NumChoices, sizeof *Counts);
  unsigned Digest = 0;
  for (long Run = 0; Run < Runs; ++Run) {
    int In[NumInputs], Slots[] = {17, 19};
    for (int I = 0; I < NumInputs; ++I)
      In[I] = draw(I);
    for (Function *const *F = Functions; *F; ++F)
      Digest = Digest * 31 + (*F)(INPUTS(BIT, NUMBER, NUMBER), 3, 5, 11,
                                  &Slots[0], &Slots[1]);
  }
  for (long Choice = 0; Choice < NumChoices; ++Choice)
    for (int Outcome = 0; Outcome < MaxOutcomes; ++Outcome)
      printf("%u%c", Counts[Choice][Outcome],
             Outcome + 1 < MaxOutcomes ? ' ' : '\n');
  printf("%u\n", Digest);
  return 0;
}
