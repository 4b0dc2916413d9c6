//===- LinkerScript.cpp - The names in a linker script --------------------===//

#include "lto/plan/LinkerScript.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace linktune;

/// Takes the next word or punctuation mark off \p Text. Only in a list of files
/// is '=' part of a word, where it stands for the sysroot.
static StringRef takeWord(StringRef &Text, bool InList) {
  while (true) {
    Text = Text.ltrim();
    if (Text.consume_front("/*"))
      Text = Text.split("*/").second;
    else if (Text.consume_front("#"))
      Text = Text.split('\n').second;
    else
      break;
  }
  StringRef Word;
  if (Text.consume_front("\"")) {
    std::tie(Word, Text) = Text.split('"');
    return Word;
  }
  size_t End = Text.find_first_of(InList ? " \t\r\n()," : " \t\r\n(),;{}:=");
  Word = Text.take_front(std::max<size_t>(End, 1));
  Text = Text.substr(Word.size());
  return Word;
}

/// Takes a list in parentheses off \p Text.
static void takeList(StringRef &Text, std::vector<StringRef> &Names) {
  int Depth = 0;
  do {
    StringRef Word = takeWord(Text, /*InList=*/true);
    if (Word == "(" || Word == ")")
      Depth += Word == "(" ? 1 : -1;
    else if (Word != "," && Word != "AS_NEEDED")
      Names.push_back(Word);
  } while (Depth > 0 && !Text.empty());
}

LinkerScript LinkerScript::parse(StringRef Text) {
  LinkerScript Script;
  for (StringRef Last; !Text.empty();) {
    StringRef Word = takeWord(Text, /*InList=*/false);
    if (Word == "INPUT" || Word == "GROUP")
      takeList(Text, Script.Files);
    else if (Word == "SEARCH_DIR")
      takeList(Text, Script.Folders);
    else if (Word == "INCLUDE")
      Script.Files.push_back(takeWord(Text, /*InList=*/false));
    else if (Word == "=")
      Script.Symbols.push_back(Last);
    else if (Word.starts_with(".text."))
      Script.TextSections.push_back(Word);
    Last = Word;
  }
  return Script;
}

std::optional<std::vector<std::string>>
linktune::exportsOf(StringRef VersionScript) {
  std::vector<std::string> Exports;
  bool IsLocal = false, HidesRest = false;
  for (StringRef Last; !VersionScript.empty();) {
    StringRef Word = takeWord(VersionScript, /*InList=*/false);
    // An extern "C++" block has demangled names, which cannot be compared with
    // symbols.
    if (Word == "extern")
      return std::nullopt;
    if (Word == ":" || Word == "{")
      IsLocal = Word == ":" && Last == "local";
    else if (Word == ";" && !IsLocal)
      Exports.emplace_back(Last);
    else if (Word == ";")
      HidesRest |= Last == "*";
    Last = Word;
  }
  return HidesRest ? std::optional(std::move(Exports)) : std::nullopt;
}
