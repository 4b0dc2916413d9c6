//===- CommandLine.cpp - A command that a job runs ------------------------===//

#include "tools/backend/CommandLine.h"
#include "tools/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using linktune::backend::CommandLine;

// LLVM's tokenizers are not used, because they would drop an empty argument,
// and would not stop at the end of the line.
CommandLine CommandLine::consume(StringRef &Text) {
  CommandLine Command;
  while (Text.consume_front(" \"")) {
    std::string &Word = Command.Words.emplace_back();
    while (!Text.empty() && !Text.consume_front("\"")) {
      Text.consume_front("\\");
      Word += Text.take_front();
      Text = Text.substr(1);
    }
  }
  return Command;
}

void CommandLine::print(raw_ostream &OS) const {
  for (StringRef Word : Words)
    sys::printArg(OS << ' ', Word, /*Quote=*/true);
  OS << '\n';
}

std::string CommandLine::joinedValue(StringRef Prefix) const {
  for (StringRef Word : reverse(Words))
    if (Word.consume_front(Prefix))
      return Word.str();
  return "";
}

std::string *CommandLine::valueAfter(StringRef Flag) {
  auto Found = find(reverse(Words), Flag);
  return Found == Words.rend() || Found == Words.rbegin() ? nullptr
                                                          : &*Found.base();
}

void CommandLine::removeWithValue(StringRef Flag,
                                  function_ref<bool(StringRef)> Matches) {
  for (auto Word = Words.begin(); Words.end() - Word > 1;)
    if (*Word == Flag && Matches(Word[1]))
      Word = Words.erase(Word, Word + 2);
    else
      ++Word;
}

Expected<bool> CommandLine::execute(ArrayRef<std::string> Variables,
                                    std::optional<StringRef> Log) const {
  Expected<int> Status =
      runProgram(Words, Variables, {std::nullopt, std::nullopt, Log});
  if (!Status)
    return Status.takeError();
  return *Status == 0;
}
