// The table of cases, and what became of each.

#include "tally.h"
#include <assert.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>

typedef struct {
  Case Kind;
  atomic_long Runs, Faults, Skips;
  /// The first wrong result. Errors are negative.
  const char *Text;
  long Result, Wanted;
  int Lacking;
} Tally;

enum { MaxCases = 512 };
static Tally *Table;
static int Count;
static _Thread_local Tally *Charged;
static _Thread_local jmp_buf Abandon;

void makeTable(void) {
  Table = mmap(0, MaxCases * sizeof(Tally), PROT_READ | PROT_WRITE,
               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  assert(Table != MAP_FAILED);
}

void addCase(Case Added) {
  assert(Count < MaxCases);
  Table[Count++].Kind = Added;
}

void addCaseOn(Case Added, const Channel *On) {
  char *Name;
  if (asprintf(&Name, "%s, %s", Added.Name, On->Name) < 0)
    abort();
  addCase((Case){Name, Added.Run, Added.Variant, On});
}

int caseCount(void) { return Count; }
const char *caseName(int Index) { return Table[Index].Kind.Name; }
void chargeTo(int Index) { Charged = &Table[Index]; }

void runCase(int Index) {
  chargeTo(Index);
  Now->Variant = Charged->Kind.Variant;
  Now->On = Charged->Kind.On;
  if (setjmp(Abandon))
    return;
  Charged->Kind.Run();
  ++Charged->Runs;
}

long expect(const char *Text, long Result, long Wanted) {
  if (Result == -1)
    Result = -errno;
  if (Result != Wanted && !Charged->Faults++) {
    Charged->Result = Result;
    Charged->Wanted = Wanted;
    Charged->Text = Text;
  }
  return Result;
}

static bool meansLacking(int Error) {
  static const int Errors[] = {ENOSYS,       EPERM,           EACCES,
                               EINVAL,       ENOENT,          ENODEV,
                               EXDEV,        EOPNOTSUPP,      ENOPROTOOPT,
                               EAFNOSUPPORT, EPROTONOSUPPORT, EADDRNOTAVAIL};
  FOR_EACH(Each, Errors) {
    if (*Each == Error)
      return true;
  }
  return false;
}

bool isPrepared(const char *Text, long Result, bool Optional) {
  if (Result != -1)
    return true;
  if (Optional && meansLacking(errno)) {
    Charged->Lacking = errno;
    ++Charged->Skips;
  } else if (expect(Text, Result, 0) == -EINTR) {
    return false;
  }
  longjmp(Abandon, 1);
}

static void printResult(long Result) {
  const char *Name = Result < 0 ? strerrorname_np(-Result) : 0;
  if (Name)
    printf("%s", Name);
  else
    printf(Result < 0 ? "errno %ld" : "%ld", labs(Result));
}

bool printTallies(void) {
  bool Right = true;
  long Kinds = 0, Runs = 0;
  for (Tally *T = Table; T < Table + Count; ++T) {
    Kinds += T->Runs > 0;
    Runs += T->Runs;
    if (T->Skips && !T->Runs) {
      printf("skipped: %s: %s\n", T->Kind.Name, strerrorname_np(T->Lacking));
    } else if (T->Skips) {
      // What the kernel lacks, it lacks every time.
      printf("wrong: %s: %ld: setting up gave %s\n", T->Kind.Name,
             (long)T->Skips, strerrorname_np(T->Lacking));
      Right = false;
    }
    if (!T->Text)
      continue;
    printf("wrong: %s: %ld: %s gave ", T->Kind.Name, (long)T->Faults, T->Text);
    printResult(T->Result);
    printf(", not ");
    printResult(T->Wanted);
    printf("\n");
    Right = false;
  }
  printf("made: %ld of %d kinds, %ld times in all\n", Kinds, Count, Runs);
  return Right;
}
