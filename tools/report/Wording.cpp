//===- Wording.cpp - How a report puts things to its reader ---------------===//

#include "tools/report/Wording.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/RustNames.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;

/// Removes template arguments, unless an operator unbalances the brackets.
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
  if (isRustName(Symbol))
    return shortRustPath(demangled(Symbol));
  std::string Name, Scope;
  parseMangled(sourceName(Symbol), [&](const ItaniumPartialDemangler &Parts) {
    Name = adoptDemangled(Parts.getFunctionBaseName(nullptr, nullptr));
    Scope = adoptDemangled(Parts.getFunctionDeclContextName(nullptr, nullptr));
  });
  if (Name.empty())
    return demangled(Symbol);
  StringRef Named = Scope;
  if (Named.consume_front("(anonymous namespace)"))
    Named.consume_front("::");
  return Named.empty() ? Name : withoutArguments(Named) + "::" + Name;
}

std::string report::placeName(StringRef File, unsigned Line, unsigned Column) {
  return (File + ":" + Twine(Line) + ":" + Twine(Column)).str();
}

void report::heading(raw_ostream &OS, const Twine &Title) {
  OS << '\n';
  WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Title.str();
  OS << '\n';
}
