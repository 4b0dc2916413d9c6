//===- Library.cpp - Calls of the C and C++ libraries ---------------------===//

#include "tools/report/Library.h"
#include "plugin/profile/Frees.h"
#include "plugin/profile/Names.h"
#include "plugin/remarks/Schema.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;
using namespace linktune::schema;

static bool isOperator(StringRef Name) {
  return is_contained({"_Znw", "_Zna", "_Zdl", "_Zda"}, Name.take_front(4));
}

bool report::callsAllocator(const Call &C) {
  return isOperator(C.Callee) || is_contained(CAllocatorNames, C.Callee);
}

bool report::callsFormatter(const Call &C) {
  static constexpr StringLiteral Names[] = {
      "sprintf",       "snprintf",        "vsnprintf",
      "__sprintf_chk", "__snprintf_chk",  "__vsnprintf_chk",
      "sscanf",        "__isoc99_sscanf", "__isoc23_sscanf"};
  // Members of ostream, istream and the string streams, and << of a string.
  static constexpr StringLiteral Prefixes[] = {
      "_ZNSo9_M_insert",
      "_ZNSols",
      "_ZNSi10_M_extract",
      "_ZNSirs",
      "_ZSt16__ostream_insert",
      "_ZNSt7__cxx1118basic_stringstream",
      "_ZNSt7__cxx1119basic_istringstream",
      "_ZNSt7__cxx1119basic_ostringstream"};
  return is_contained(Names, C.Callee) ||
         any_of(Prefixes, [&](StringRef P) { return C.Callee.starts_with(P); });
}

bool report::callsRuntime(const Call &C) {
  if (C.Reason != nameOf(Obstacle::External) &&
      C.Reason != nameOf(Obstacle::NotBitcode))
    return false;
  if (!C.DefinedBy.empty())
    return C.DefinedBy == ByRuntime;
  // A distributed back end does not know who defines the callee. Assume that a
  // shared library is the system's. For an object file, go by the name.
  if (C.Reason == nameOf(Obstacle::External))
    return true;
  static const TargetLibraryInfoImpl Standard(Triple("x86_64-linux-gnu"));
  LibFunc Known;
  return Standard.getLibFunc(C.Callee, Known) || isInNamespaceStd(C.Callee) ||
         C.Callee.starts_with("__") || C.Callee.starts_with("pthread_");
}

void Shortcuts::add(StringRef RemarkName, const Call &At) {
  if (RemarkName == name::FastPath)
    FastPaths.insert(placeOf(At));
  else if (RemarkName == name::InlinedRuntime)
    InlinedRuntimes.emplace(At.Module, At.Line, At.Column, At.File, "");
  else if (RemarkName == name::BoundCall)
    Bound.emplace(At.Module, At.Callee);
  else
    HasFreeLists = true;
}

void Shortcuts::apply(Call &C) const {
  C.HasFastPath = C.Line && FastPaths.count(placeOf(C));
  // What is left of an inlined body may call another function.
  C.HasInlinedRuntime =
      C.Line && InlinedRuntimes.count({C.Module, C.Line, C.Column, C.File, ""});
  C.IsBound = Bound.count({C.Module, C.Callee});
  // Only a realloc of a null pointer goes through the lists.
  C.UsesFreeLists = HasFreeLists && callsAllocator(C) &&
                    C.Callee != "realloc" && C.DefinedBy != ByReplacement;
}
