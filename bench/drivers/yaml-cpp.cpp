//===- yaml-cpp.cpp - Reads, edits and writes YAML ------------------------===//

#include "Driver.h"

#include <yaml-cpp/yaml.h>

using namespace driver;

/// Reads every value as the type that it looks like.
static void walk(const YAML::Node &Node) {
  if (Node.IsMap()) {
    for (const auto &Entry : Node) {
      noteText(Entry.first.Scalar());
      walk(Entry.second);
    }
  } else if (Node.IsSequence()) {
    for (const YAML::Node &Item : Node)
      walk(Item);
  } else if (Node.IsScalar()) {
    bool Flag;
    if (std::isdigit(static_cast<unsigned char>(Node.Scalar()[0])))
      noteNumber(Node.as<double>(0) * 100);
    else if (YAML::convert<bool>::decode(Node, Flag))
      noteNumber(Flag);
    else
      noteText(Node.as<std::string>());
  }
}

/// Looks keys up, and adds and removes some.
static void edit(YAML::Node Node) {
  if (Node.IsSequence())
    for (YAML::Node Item : Node)
      edit(Item);
  if (!Node.IsMap())
    return;
  std::vector<std::string> Keys;
  for (const auto &Entry : Node)
    Keys.push_back(Entry.first.as<std::string>());
  for (const std::string &Key : Keys)
    edit(Node[Key]);
  if (Keys.size() > 4) {
    Node.remove(Keys[1]);
    Node["history"].push_back(Keys[1]);
    Node["revision"] = Node["revision"].as<int>(0) + 1;
  }
}

static void emit(const YAML::Node &Node, YAML::EMITTER_MANIP Quoting) {
  YAML::Emitter Out;
  Out.SetStringFormat(Quoting);
  Out << Node;
  noteText(Out.c_str());
}

int main(int Argc, char **Argv) {
  using Text = const std::string &;
  return run(
      Argc, Argv,
      {{"walk", [](Text T) { walk(YAML::Load(T)); }},
       {"emit", [](Text T) { emit(YAML::Load(T), YAML::Auto); }},
       {"quoted", [](Text T) { emit(YAML::Load(T), YAML::DoubleQuoted); }},
       {"edit", [](Text T) {
          YAML::Node Copy = YAML::Clone(YAML::Load(T));
          edit(Copy);
          noteText(YAML::Dump(Copy));
        }}});
}
