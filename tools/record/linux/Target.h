//===- Target.h - The processes that are being recorded ---------*- C++ -*-===//
//
// What the recorder's loop needs of a command that it started (Job.h), or of a
// process that was running already (Service.h).
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_RECORD_LINUX_TARGET_H
#define LINKTUNE_TOOLS_RECORD_LINUX_TARGET_H

namespace linktune {

class Target {
public:
  virtual ~Target() = default;

  /// Sleeps until a signal comes or \p Seconds have gone by, and deals with it.
  virtual void wait(double Seconds) = 0;

  /// Whether the recording is to end, or to be suspended.
  virtual bool isOver() const = 0;
};

} // namespace linktune

#endif // LINKTUNE_TOOLS_RECORD_LINUX_TARGET_H
