//===- jsonnet.cpp - Parses and reformats Jsonnet files -------------------===//

#include <formatter.h>
#include <fstream>
#include <iostream>
#include <parser.h>

int main(int Argc, char **Argv) {
  for (int I = 1; I < Argc; ++I) {
    std::ifstream Input(Argv[I]);
    std::string Text(std::istreambuf_iterator<char>(Input), {});
    Allocator Nodes;
    Tokens Lexed = jsonnet_lex(Argv[I], Text.c_str());
    AST *Root = jsonnet_parse(&Nodes, Lexed);
    std::cout << jsonnet_fmt(Root, Lexed.front().fodder, FmtOpts());
  }
}
