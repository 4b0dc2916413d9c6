//===- Malloc.cpp - Free lists for the C functions alone ------------------===//

#include "runtime/FreeLists.h"

static bool hasStandardOperators() { return true; }
