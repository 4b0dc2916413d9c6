// The table of cases, and what became of each.

#ifndef TALLY_H
#define TALLY_H

#include "calls.h"

/// Makes the table, in memory that a forked child shares.
void makeTable(void);
int caseCount(void);
const char *caseName(int Index);

/// Makes this thread's checks count against a case.
void chargeTo(int Index);
/// Runs a case's function, up to its end or to a failed `MUST` or `NEED`.
void runCase(int Index);

/// Prints the cases that were skipped or went wrong, and returns whether all
/// were right.
bool printTallies(void);

#endif
