// What the service computes. The client does too, to check every answer.

#ifndef LINKTUNE_BENCH_SERVICE_PROGRAMS_ANSWER_H
#define LINKTUNE_BENCH_SERVICE_PROGRAMS_ANSWER_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(Condition)                                                     \
  ((Condition) ? (void)0 : (perror(#Condition), exit(1)))

enum { TextSize = 1020, TreeSize = 1 << 17 };

// The text is words of lower-case letters, with spaces between.
struct Request {
  uint32_t Kind;
  char Text[TextSize];
};

static uint32_t nextRandom(uint32_t *State) {
  *State = *State * 1664525 + 1013904223;
  return *State >> 8;
}

// A search tree of some megabytes, which all threads share.
static struct Node {
  struct Node *Child[2];
  uint64_t Key, Value;
} *Root;

static struct Node **findNode(uint64_t Key) {
  struct Node **Link = &Root;
  while (*Link && (*Link)->Key != Key)
    Link = &(*Link)->Child[Key > (*Link)->Key];
  return Link;
}

static void buildTree(void) {
  for (uint32_t State = 1, I = 0; I < TreeSize; ++I) {
    uint64_t Key = nextRandom(&State) % (2 * TreeSize);
    struct Node **Link = findNode(Key);
    if (!*Link)
      REQUIRE(*Link = calloc(1, sizeof(struct Node)));
    (*Link)->Key = Key;
    (*Link)->Value += I;
  }
}

static uint64_t hash(uint64_t Value, const char *Text, size_t Size) {
  while (Size--)
    Value = (Value ^ *Text++) * 0x100000001b3;
  return Value;
}

static uint64_t lookUp(const char *Text) {
  uint64_t Sum = 0;
  for (int At = 0; At + 16 <= TextSize; At += 16) {
    struct Node *Found = *findNode(hash(0, Text + At, 16) % (2 * TreeSize));
    Sum = Sum * 3 + (Found ? Found->Value : 1);
  }
  return Sum;
}

static int compareWords(const void *A, const void *B) {
  return strcmp(*(char *const *)A, *(char *const *)B);
}

static uint64_t sortWords(const char *Text) {
  char *Copy = strndup(Text, TextSize), *Rest = Copy, *Words[TextSize];
  size_t Count = 0;
  while ((Words[Count] = strtok_r(Rest, " ", &Rest)))
    ++Count;
  qsort(Words, Count, sizeof(*Words), compareWords);
  uint64_t Sum = 0;
  for (size_t I = 0; I < Count; ++I)
    Sum = hash(Sum, Words[I], strlen(Words[I]));
  free(Copy);
  return Sum;
}

static uint64_t compress(const char *Text) {
  uint64_t Sum = 0;
  for (int At = 0, Best; At < TextSize; At += Best) {
    Best = 1;
    for (int From = At > 32 ? At - 32 : 0; From < At; ++From) {
      int Size = 0;
      while (At + Size < TextSize && Text[From + Size] == Text[At + Size])
        ++Size;
      if (Size > Best)
        Best = Size;
    }
    Sum = Sum * 31 + Best;
  }
  return Sum;
}

static uint64_t editDistance(const char *Text) {
  enum { Size = 120 };
  int Row[Size + 1];
  for (int J = 0; J <= Size; ++J)
    Row[J] = J;
  for (int I = 1; I <= Size; ++I) {
    int Diagonal = Row[0]++;
    for (int J = 1; J <= Size; ++J) {
      int Cost = Diagonal + (Text[I] != Text[Size + J]);
      int Other = (Row[J] < Row[J - 1] ? Row[J] : Row[J - 1]) + 1;
      Diagonal = Row[J];
      Row[J] = Cost < Other ? Cost : Other;
    }
  }
  return Row[Size];
}

static uint64_t interpret(const char *Text) {
  uint64_t A = 1, B = 2;
  for (int Step = 0; Step < 4 * TextSize; ++Step)
    switch (Text[Step % TextSize]) {
    case 'a':
      A += B;
      break;
    case 'b':
      B ^= A >> 7;
      break;
    case 'c':
      A = A * 5 + 1;
      break;
    case 'd':
      B += A % 1000003;
      break;
    case 'e':
      Step += A % 3;
      break;
    case ' ':
      A = hash(A, Text, B % 8);
    }
  return A ^ B;
}

static uint64_t answer(const struct Request *R) {
  static uint64_t (*const Handlers[])(const char *) = {
      lookUp,    lookUp,   lookUp,       sortWords,
      sortWords, compress, editDistance, interpret};
  return Handlers[R->Kind % 8](R->Text);
}

#endif
