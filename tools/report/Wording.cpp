//===- Wording.cpp - How a report puts things to its reader ---------------===//

#include "tools/report/Wording.h"
#include "plugin/profile/Names.h"
#include "plugin/remarks/Schema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/WithColor.h"
#include <cstdlib>

using namespace llvm;
using namespace linktune;

std::string report::fullName(StringRef Symbol) {
  return demangle(sourceName(Symbol));
}

/// Takes over a string from the demangler.
static std::string adopt(char *Text) {
  std::string Copy = Text ? Text : "";
  std::free(Text);
  return Copy;
}

/// Empties the outermost angle brackets, unless an operator unbalances them.
static std::string withoutArguments(StringRef Scope) {
  std::string Short;
  int Depth = 0;
  for (char C : Scope) {
    Depth += C == '<';
    if (!Depth)
      Short += C;
    Depth -= C == '>' && Depth;
  }
  return Depth ? Scope.str() : Short;
}

std::string report::shortName(StringRef Symbol) {
  std::string Mangled = sourceName(Symbol).str();
  ItaniumPartialDemangler Parts;
  if (!StringRef(Mangled).starts_with("_Z") ||
      Parts.partialDemangle(Mangled.c_str()) || !Parts.isFunction())
    return fullName(Symbol);
  std::string Name = adopt(Parts.getFunctionBaseName(nullptr, nullptr));
  std::string Scope = adopt(Parts.getFunctionDeclContextName(nullptr, nullptr));
  if (Name.empty())
    return fullName(Symbol);
  StringRef Named = Scope;
  if (Named.consume_front("(anonymous namespace)"))
    Named.consume_front("::");
  return Named.empty() ? Name : withoutArguments(Named) + "::" + Name;
}

report::Advice report::adviceFor(StringRef Reason) {
  static constexpr struct {
    Obstacle Reason;
    StringLiteral Title, Remedy;
  } Table[] = {
      {Obstacle::NoInline, "noinline",
       "Remove the attribute, or split the callee's common case off."},
      {Obstacle::External, "in a shared library",
       "Call it less often, or link the library statically, compiled with "
       "-flto."},
      {Obstacle::NotBitcode, "not compiled for LTO",
       "Compile the callee's source with -flto=thin or -flto."},
      {Obstacle::NotImported, "not imported",
       "Raise -linktune-inline-budget, link with -flto, or move the callee "
       "beside its caller."},
      {Obstacle::OverBudget, "over budget",
       "Raise -linktune-inline-budget, or split the callee's cold part off."},
      {Obstacle::TooLarge, "too large",
       "Split the callee's common case off into a small function."},
      {Obstacle::Recursive, "recursive",
       "Handle the base case before the call, or turn the recursion into a "
       "loop."},
      {Obstacle::StackFrame, "large stack frame",
       "Move the large or variable-sized local into a function of its own."},
      {Obstacle::Interposable, "interposable",
       "Make the callee hidden or static, and not weak."},
      {Obstacle::TargetFeatures, "needs other CPU features",
       "Give the caller the same target attribute or -march as the callee."},
      {Obstacle::Incompatible, "cannot be inlined",
       "Move what prevents it, such as va_start, setjmp or a computed goto, "
       "out of the callee's common case."},
      {Obstacle::OptNone, "caller not optimised",
       "Compile the caller with -O2, and without optnone."},
      {Obstacle::MinSize, "caller built for size",
       "Compile the caller with -O2 rather than -Oz."},
      {Obstacle::Indirect, "indirect, no known target",
       "Record again, with the targets' code unstripped."},
      {Obstacle::NoLeadingTarget, "indirect, no leading target",
       "Group the work by target, or test for the common ones and call them "
       "directly."},
      {Obstacle::TargetUnavailable, "indirect, target out of reach",
       "Define the target beside the call, with the type that the call has, or "
       "link with -flto."},
      {Obstacle::Disabled, "Linktune's inliner is off",
       "Take inline out of -linktune-disable."},
      {Obstacle::Late, "became direct too late",
       "Call the function by name, or mark it always_inline."},
  };
  for (const auto &Row : Table)
    if (nameOf(Row.Reason) == Reason)
      return {Row.Title, Row.Remedy};
  return {Reason, "Report with the Linktune that made these remarks."};
}

std::string report::printable(StringRef Text) {
  std::string Safe;
  for (char C : json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text)) {
    // U+0080 to U+009F are controls too: U+009B is the same as ESC [.
    if (StringRef(Safe).ends_with("\xC2") && uint8_t(C) < 0xA0)
      Safe.back() = '?';
    else
      Safe += C == '\t' ? ' ' : isASCII(C) && !isPrint(C) ? '?' : C;
  }
  return Safe;
}

void report::heading(raw_ostream &OS, const Twine &Title) {
  OS << '\n';
  WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Title.str();
  OS << '\n';
}
