//===- Names.cpp - Takes function names apart -----------------------------===//

#include "plugin/profile/Names.h"
#include "plugin/profile/RustNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/thread.h"
#include <cstdlib>

using namespace llvm;
using namespace linktune;

bool linktune::parseMangled(
    StringRef Name, function_ref<void(const ItaniumPartialDemangler &)> Use) {
  // The demangler is recursive. At worst it takes about 600 bytes of stack for
  // each character, and a thread may have only 2 MB. So a long name gets a
  // thread of its own.
  constexpr size_t StackPerCharacter = 1024, Short = 1024, MaxLength = 65536;
  if (!Name.starts_with("_Z") || Name.size() > MaxLength)
    return false;
  bool Parsed = false;
  auto Parse = [&, Mangled = Name.str()] {
    ItaniumPartialDemangler Parts;
    Parsed = !Parts.partialDemangle(Mangled.c_str());
    if (Parsed)
      Use(Parts);
  };
  if (Name.size() <= Short)
    Parse();
  else
    thread(std::optional<unsigned>(Name.size() * StackPerCharacter), Parse)
        .join();
  return Parsed;
}

std::string linktune::adoptDemangled(char *Text) {
  std::string Copy = Text ? Text : "";
  std::free(Text);
  return Copy;
}

bool linktune::isInNamespaceStd(StringRef Name) {
  return Name.starts_with("_ZSt") || Name.starts_with("_ZNS") ||
         Name.starts_with("_ZNKS");
}

StringRef linktune::stemOf(StringRef Name) {
  // A name may also begin with a dot.
  return Name.substr(
      0, Name.find('.', std::max<size_t>(legacyRustLength(Name), 1)));
}

StringRef linktune::plainName(StringRef Symbol) {
  StringRef Name =
      Symbol.substr(0, Symbol.find(".llvm.", legacyRustLength(Symbol)));
  if (!Name.consume_back(".cfi"))
    Name.consume_back(".cfi_jt");
  // A split unit exports a static function under an MD5 of its module.
  auto [Local, Module] = Name.rsplit('.');
  bool IsExported = Module.size() == 32 && all_of(Module, isHexDigit) &&
                    !Local.ends_with(".__uniq");
  return IsExported ? Local : Name;
}

StringRef linktune::sourceName(StringRef Symbol) {
  StringRef Name = plainName(Symbol).split(".__uniq.").first;
  std::optional<StaticName> Static = StaticName::parse(Name);
  return Static && Static->hasCSpelling() ? Static->Identifier : Name;
}

std::string linktune::demangled(StringRef Symbol) {
  if (std::optional<std::string> Path = rustPath(Symbol))
    return *Path;
  std::string Name = sourceName(Symbol).str();
  parseMangled(Name, [&](const ItaniumPartialDemangler &Parts) {
    Name = adoptDemangled(Parts.finishDemangle(nullptr, nullptr));
  });
  return Name;
}

StringRef linktune::fileTagOf(StringRef Name) {
  return Name.split(".__uniq.").second.take_while(isDigit);
}

/// In the Itanium ABI, one parameter of a vendor's type that is named C.
static constexpr StringLiteral CParameters = "u1C";

std::string linktune::cSpellingOf(StringRef Identifier) {
  return ("_ZL" + Twine(Identifier.size()) + Identifier + CParameters).str();
}

std::optional<StaticName> StaticName::parse(StringRef Name) {
  StringRef Stem = stemOf(Name), Suffix = Name.substr(Stem.size());
  StringRef Rest = Stem;
  bool IsTagged = Suffix.starts_with(".__uniq.");
  if (!Rest.consume_front("_Z"))
    return IsTagged ? std::optional(StaticName{Stem, Stem, Suffix})
                    : std::nullopt;
  size_t Length;
  if (!Rest.consume_front("L") || Rest.consumeInteger(10, Length) ||
      Length >= Rest.size())
    return std::nullopt;
  // LLVM drops tags from a program's names if the profile has none.
  StaticName Result = {Rest.take_front(Length), Stem, Suffix};
  return IsTagged || Result.hasCSpelling() ? std::optional(Result)
                                           : std::nullopt;
}

bool StaticName::hasCSpelling() const {
  return StringRef(Identifier.end(), Stem.end() - Identifier.end()) ==
         CParameters;
}

std::string linktune::familyOf(StringRef Name) {
  std::string Family = stemOf(Name).str();
  if (std::optional<std::string> Path = rustPath(Family))
    Family = *Path;
  else
    parseMangled(Family, [&](const ItaniumPartialDemangler &Parts) {
      if (Parts.isFunction())
        Family = adoptDemangled(Parts.getFunctionName(nullptr, nullptr));
    });
  for (StringRef Suffix : split(Name.substr(stemOf(Name).size()), '.'))
    if (!all_of(Suffix, isDigit) && Suffix != "__uniq" && Suffix != "llvm")
      Family += ("." + Suffix).str();
  return Family;
}

std::optional<Offshoot> linktune::asOffshoot(StringRef Name) {
  static constexpr StringLiteral Clones[] = {"llvm", "specialized", "constprop",
                                             "isra", "lto_priv"};
  static constexpr StringLiteral Parts[] = {"cold", "part", "resume", "destroy",
                                            "cleanup"};
  std::optional<Offshoot> Result;
  while (true) {
    auto [Parent, Suffix] = Name.rsplit('.');
    if (!Suffix.empty() && all_of(Suffix, isDigit))
      std::tie(Parent, Suffix) = Parent.rsplit('.');
    bool IsClone = is_contained(Clones, Suffix);
    if (Parent.empty() || !(IsClone || is_contained(Parts, Suffix)))
      return Result;
    Result = {Parent, IsClone && (!Result || Result->IsClone)};
    Name = Parent;
  }
}
