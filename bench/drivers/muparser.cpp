//===- muparser.cpp - Parses and evaluates formulas -----------------------===//

#include "Driver.h"

#include <algorithm>
#include <cmath>
#include <muParser.h>

using namespace driver;

/// Notes six digits or so: the last bits may depend on what was inlined.
static void noteValue(double Value) {
  int Exponent;
  if (std::isfinite(Value))
    noteNumber(static_cast<int64_t>(std::frexp(Value, &Exponent) * 1e6));
}

static double clamp(double Value, double Low, double High) {
  return std::max(Low, std::min(Value, High));
}

int main(int Argc, char **Argv) {
  std::map<std::string, double> Variables = {
      {"x", 0.5},      {"y", 1.25},  {"z", -3},      {"t", 7},
      {"price", 19.9}, {"units", 4}, {"rate", 0.03}, {"months", 12}};
  mu::Parser Parser;
  for (auto &[Name, Value] : Variables)
    Parser.DefineVar(Name, &Value);
  Parser.DefineFun("clamp", clamp);
  double &X = Variables["x"], &Price = Variables["price"];

  auto Once = [&](const std::string &Formula) {
    Parser.SetExpr(Formula);
    noteValue(Parser.Eval());
  };
  auto Plot = [&](const std::string &Formula) {
    Parser.SetExpr(Formula);
    double Area = 0;
    for (int Step = 0; Step < 1000; ++Step) {
      X = Step * 0.01 - 2;
      Price = Step * 0.05;
      Area += std::abs(Parser.Eval());
    }
    noteValue(Area);
  };
  auto ListVariables = [&](const std::string &Formula) {
    Parser.SetExpr(Formula);
    for (const auto &Used : Parser.GetUsedVar())
      noteText(Used.first);
  };
  return run(Argc, Argv,
             {{"once", Once}, {"plot", Plot}, {"variables", ListVariables}});
}
