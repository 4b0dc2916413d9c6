//===- Progress.cpp - What a trial is doing now ---------------------------===//

#include "tools/try/Progress.h"
#include "tools/record/linux/System.h"
#include "tools/support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::trial;

/// Returns to the start of the line, and clears it.
static constexpr char Erase[] = "\r\033[K";

void Progress::draw() {
  Drawn = now();
  std::string Line = "linktune: " + Step;
  if (Drawn - Began >= 1)
    Line += formatv(", {0:f0} s", Drawn - Began);
  if (!News.empty())
    Line += ": " + News;
  // Turn off line wrapping, because a wrapped line could not be erased.
  if (errs().has_colors())
    errs() << Erase << "\033[?7l" << printable(Line) << "\033[?7h";
  else
    errs() << printable(Line) << '\n';
}

void Progress::begin(const Twine &Next) {
  finish();
  Step = Next.str();
  Began = now();
  draw();
}

void Progress::tick() {
  if (!Step.empty() && now() - Drawn >= (errs().has_colors() ? 0.25 : 20))
    draw();
}

void Progress::finish() {
  if (!Step.empty() && errs().has_colors()) {
    draw();
    errs() << '\n';
  }
  Step = News = "";
}

void Progress::warn(const Twine &Message) {
  if (is_contained(Warnings, Message.str()))
    return;
  Warnings.push_back(Message.str());
  if (errs().has_colors())
    errs() << Erase;
  WithColor::warning(errs(), "linktune") << printable(Warnings.back()) << '\n';
}
