//===- re2.cpp - Compiles patterns and matches lines against them ---------===//

#include <fstream>
#include <iostream>
#include <re2/re2.h>
#include <vector>

int main(int, char **Argv) {
  std::ifstream Input(Argv[1]);
  std::vector<std::string> Lines;
  for (std::string Line; Lines.size() < 3000 && std::getline(Input, Line);)
    Lines.push_back(Line);
  size_t Found = 0;
  for (size_t First = 0; First + 100 <= Lines.size(); First += 100)
    for (const char *Text :
         {"(\\w+)ing\\b", "^#+ (.*)$", "\\[([^\\]]+)\\]\\(\\S+\\)",
          "(?i)(th[aeiou]+|st\\w{2,4}|chea)", "(\\d{4})-\\d\\d", "`(.+?)`"}) {
      RE2 Pattern(Text);
      for (size_t I = First; I != First + 100; ++I) {
        std::string Line = Lines[I], Group;
        Found += RE2::PartialMatch(Line, Pattern, &Group);
        Found += RE2::GlobalReplace(&Line, Pattern, "<\\1>");
      }
    }
  std::cout << Found << '\n';
}
