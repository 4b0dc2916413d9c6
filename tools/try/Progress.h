//===- Progress.h - What a trial is doing now -------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_PROGRESS_H
#define LINKTUNE_TOOLS_TRY_PROGRESS_H

#include "llvm/ADT/Twine.h"

namespace linktune::trial {

/// On a terminal, a step is one line that keeps changing. Elsewhere its news
/// goes on lines of their own, a few each minute.
class Progress {
public:
  ~Progress() { finish(); }

  /// Ends the step before.
  void begin(const llvm::Twine &Step);
  void setNews(const llvm::Twine &Text) { News = Text.str(); }
  /// Draws the step again, if it is time to.
  void tick();
  void finish();
  void warn(const llvm::Twine &Message);

  std::vector<std::string> Warnings;

private:
  void draw();

  std::string Step, News;
  double Began = 0, Drawn = 0;
};

} // namespace linktune::trial

#endif // LINKTUNE_TOOLS_TRY_PROGRESS_H
