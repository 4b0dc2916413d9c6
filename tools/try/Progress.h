//===- Progress.h - What a trial is doing now -------------------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_TRY_PROGRESS_H
#define LINKTUNE_TOOLS_TRY_PROGRESS_H

#include "llvm/ADT/Twine.h"

namespace linktune::trial {

/// Shows the current step of a trial. On a terminal, each step is one line that
/// is updated in place. Otherwise a new line is printed a few times a minute.
class Progress {
public:
  ~Progress() { finish(); }

  /// Ends the previous step, and starts a new one.
  void begin(const llvm::Twine &Step);
  void setNews(const llvm::Twine &Text) { News = Text.str(); }
  /// Redraws the step if enough time has passed.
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
