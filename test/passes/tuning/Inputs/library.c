// Holds the functions of library.test against the C library's.

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

enum { Page = 4096, Longest = 20 };

void hotCopy(void *, const void *, size_t);
void hotMove(void *, const void *, unsigned);
int hotMemcmp(const void *, const void *, size_t);
int hotBcmp(const void *, const void *, size_t);
int hotStrncmp(const char *, const char *, size_t);
int hotStrcmp(const char *, const char *);
int hotLiteral(const char *);

static unsigned Calls;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
void *__real_memcpy(void *, const void *, size_t);
void *__wrap_memcpy(void *To, const void *From, size_t Length) {
  ++Calls;
  return __real_memcpy(To, From, Length);
}
int __real_strcmp(const char *, const char *);
int __wrap_strcmp(const char *A, const char *B) {
  Calls += *A != *B;
  return __real_strcmp(A, B);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// The end of a page between two that cannot be touched.
static char *fencedEnd(void) {
  char *Pages =
      mmap(0, (size_t)3 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(mprotect(Pages + Page, Page, PROT_READ | PROT_WRITE) == 0);
  return Pages + Page + Page;
}

static void fill(char *Bytes, int Length, int Seed) {
  for (int I = 0; I < Length; ++I)
    Bytes[I] = (char)(Seed + 37 * I);
}

static void checkCopy(char *To, char *From, int Length) {
  fill(From, Length, 1);
  fill(To, Length, 2);
  hotCopy(To, From, Length);
  assert(memcmp(To, From, Length) == 0);
}

static void checkMoves(int Length) {
  for (int Shift = -Longest; Shift <= Longest; ++Shift) {
    char Ours[4 * Longest], Theirs[4 * Longest];
    fill(Ours, sizeof(Ours), 3);
    fill(Theirs, sizeof(Theirs), 3);
    hotMove(Ours + Longest + Shift, Ours + Longest, Length);
    memmove(Theirs + Longest + Shift, Theirs + Longest, Length);
    assert(memcmp(Ours, Theirs, sizeof(Ours)) == 0);
  }
}

static int sign(int N) { return (N > 0) - (N < 0); }

static void checkComparisons(const char *A, const char *B) {
  for (size_t N = 0; N <= 3; ++N) {
    assert(sign(hotMemcmp(A, B, N)) == sign(memcmp(A, B, N)));
    assert(!hotBcmp(A, B, N) == !memcmp(A, B, N));
    assert(sign(hotStrncmp(A, B, N)) == sign(strncmp(A, B, N)));
  }
  assert(sign(hotStrcmp(A, B)) == sign(__real_strcmp(A, B)));
  assert(sign(hotLiteral(A)) == sign(__real_strcmp(A, "\xe9t")));
}

int main(void) {
  char *A = fencedEnd(), *B = fencedEnd();
  printf("memcpy was called for lengths");
  for (int Length = 0; Length <= Longest; ++Length) {
    Calls = 0;
    checkCopy(A - Length, B - Length, Length);
    checkCopy(A - Page, B - Page, Length);
    if (Calls)
      printf(" %d", Length);
    checkMoves(Length);
  }

  assert(!hotMemcmp(A, B, 0) && !hotBcmp(A, B, 0) && !hotStrncmp(A, B, 0));
  const char Words[][3] = {"", "a", "ab", "b", "\xe9", "\xe9t", "\xff"};
  Calls = 0;
  for (int I = 0; I < 7; ++I)
    for (int J = 0; J < 7; ++J)
      checkComparisons(Words[I], Words[J]);
  printf("\nstrcmp was called %u times for different first bytes\n", Calls);
  return 0;
}
