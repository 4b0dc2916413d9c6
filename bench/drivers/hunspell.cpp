//===- hunspell.cpp - Checks, corrects and analyses English text ----------===//

#include "Driver.h"

#include <ctime>
#include <hunspell.hxx>
#include <sstream>
#include <textparser.hxx>

using namespace driver;

/// Hunspell gives up a search that takes too long. With a clock that stands
/// still, slow and fast builds do the same work and find the same words.
extern "C" clock_t clock() noexcept { return 0; }

static void noteAll(const std::vector<std::string> &Texts) {
  for (const std::string &Text : Texts)
    noteText(Text);
}

int main(int Argc, char **Argv) {
  Hunspell Speller("/usr/share/hunspell/en_US.aff",
                   "/usr/share/hunspell/en_US.dic");
  TextParser Parser("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'");

  // A task that visits the words of one paragraph in every Stride.
  auto EachWord = [&](unsigned Stride, auto Visit) -> Task {
    return [=, &Parser, Seen = 0U](const std::string &Paragraph) mutable {
      if (Seen++ % Stride != 0)
        return;
      std::istringstream Lines(Paragraph);
      for (std::string Line; std::getline(Lines, Line);) {
        Parser.put_line(Line.c_str());
        for (std::string Word; Parser.next_token(Word);)
          Visit(Word);
      }
    };
  };
  using Word = const std::string &;
  // A suggestion costs as much as thousands of checks, and few are asked for.
  return run(
      Argc, Argv,
      {{"check", EachWord(1, [&](Word W) { noteNumber(Speller.spell(W)); })},
       {"stem", EachWord(8, [&](Word W) { noteAll(Speller.stem(W)); })},
       {"analyze", EachWord(8, [&](Word W) { noteAll(Speller.analyze(W)); })},
       {"suggest", EachWord(200, [&](Word W) {
          if (!Speller.spell(W))
            noteAll(Speller.suggest(W));
        })}});
}
