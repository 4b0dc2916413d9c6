//===- jsoncpp.cpp - Reads, edits and writes JSON -------------------------===//

#include "Driver.h"

#include <json/json.h>
#include <memory>
#include <stdexcept>

using namespace driver;

static Json::Value parse(const std::string &Text) {
  static std::unique_ptr<Json::CharReader> Reader(
      Json::CharReaderBuilder().newCharReader());
  Json::Value Root;
  std::string Errors;
  if (!Reader->parse(Text.data(), Text.data() + Text.size(), &Root, &Errors))
    throw std::runtime_error(Errors);
  return Root;
}

static void walk(const Json::Value &Value) {
  if (Value.isObject()) {
    for (auto It = Value.begin(); It != Value.end(); ++It) {
      noteText(It.name());
      walk(*It);
    }
  } else if (Value.isArray()) {
    for (Json::ArrayIndex I = 0; I < Value.size(); ++I)
      walk(Value[I]);
  } else if (Value.isIntegral()) {
    noteNumber(Value.asInt64());
  } else if (Value.isDouble()) {
    noteNumber(Value.asDouble() * 100);
  } else {
    noteText(Value.asString());
  }
}

/// Looks keys up, and adds and removes some.
static void edit(Json::Value &Value) {
  if (Value.isArray())
    for (Json::Value &Item : Value)
      edit(Item);
  if (!Value.isObject())
    return;
  Json::Value::Members Keys = Value.getMemberNames();
  for (const std::string &Key : Keys)
    edit(Value[Key]);
  if (Keys.size() > 4) {
    Value.removeMember(Keys[1]);
    Value["history"].append(Keys[1]);
    Value["revision"] = Value.get("revision", 0).asInt() + 1;
  }
}

int main(int Argc, char **Argv) {
  Json::StreamWriterBuilder Styled, Compact;
  Compact["indentation"] = "";
  using Text = const std::string &;
  return run(
      Argc, Argv,
      {{"walk", [](Text T) { walk(parse(T)); }},
       {"styled", [&](Text T) { noteText(writeString(Styled, parse(T))); }},
       {"compact", [&](Text T) { noteText(writeString(Compact, parse(T))); }},
       {"edit", [](Text T) {
          Json::Value Original = parse(T), Copy = Original;
          noteNumber(Copy == Original);
          edit(Copy);
          walk(Copy);
        }}});
}
