//===- Process.cpp - Runs other programs, and waits for them --------------===//

#include "tools/Process.h"
#include "tools/Scratch.h"
#include "tools/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;
using namespace linktune;

std::vector<std::string>
linktune::environmentWith(ArrayRef<std::string> Settings) {
  std::vector<std::string> All = Settings;
  for (char **Entry = environ; *Entry; ++Entry)
    if (none_of(Settings, [&](StringRef Setting) {
          return Setting.split('=').first == StringRef(*Entry).split('=').first;
        }))
      All.emplace_back(*Entry);
  return All;
}

std::string linktune::pathWith(ArrayRef<std::string> Folders) {
  std::vector<std::string> All = Folders;
  if (std::optional<std::string> Present = sys::Process::GetEnv("PATH"))
    All.push_back(*Present);
  return "PATH=" + join(All, ":");
}

std::vector<char *> linktune::pointersTo(ArrayRef<std::string> Strings) {
  std::vector<char *> Pointers;
  for (const std::string &Text : Strings)
    Pointers.push_back(const_cast<char *>(Text.c_str()));
  Pointers.push_back(nullptr);
  return Pointers;
}

static Expected<std::string> findProgram(StringRef Name) {
  if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
    return *Path;
  return createStringError("'" + Name + "' is not on PATH");
}

Expected<int> linktune::runProgram(ArrayRef<std::string> Words,
                                   ArrayRef<std::string> Settings,
                                   ArrayRef<std::optional<StringRef>> Redirects,
                                   unsigned SecondsToWait) {
  Expected<std::string> Path = findProgram(Words[0]);
  if (!Path)
    return Path.takeError();
  std::vector<std::string> Environment = environmentWith(Settings);
  std::string Failure;
  int Status = sys::ExecuteAndWait(
      *Path, to_vector_of<StringRef>(Words),
      ArrayRef<StringRef>(to_vector_of<StringRef>(Environment)), Redirects,
      SecondsToWait,
      /*MemoryLimit=*/0, &Failure);
  if (Status < 0)
    return createStringError("'" + Twine(*Path) + "' failed: " + Failure);
  return Status;
}

Expected<Capture> linktune::captureProgram(ArrayRef<std::string> Words,
                                           Errors Stream,
                                           ArrayRef<std::string> Settings) {
  Expected<ScratchFile> Output = ScratchFile::create();
  if (!Output)
    return Output.takeError();
  std::optional<StringRef> Redirects[] = {StringRef(), Output->path(),
                                          std::nullopt};
  if (Stream == Errors::Hidden)
    Redirects[2] = StringRef();
  Expected<int> Status = runProgram(Words, Settings, Redirects);
  if (!Status)
    return Status.takeError();
  auto Text = Output->read();
  if (!Text)
    return Text.takeError();
  return Capture{*Status, (*Text)->getBuffer().str()};
}

Expected<std::unique_ptr<MemoryBuffer>>
linktune::outputOf(ArrayRef<std::string> Words) {
  Expected<ScratchFile> Output = ScratchFile::create();
  if (!Output)
    return Output.takeError();
  Expected<ScratchFile> Log = ScratchFile::create();
  if (!Log)
    return Log.takeError();
  Expected<int> Status =
      runProgram(Words, {}, {StringRef(), Output->path(), Log->path()});
  auto Messages = Log->read();
  if (!Messages)
    return joinErrors(Status.takeError(), Messages.takeError());
  StringRef Text = (*Messages)->getBuffer();
  if (Status && *Status)
    return createStringError(Words[0] + " failed: " + Text.trim());
  errs() << Text;
  if (!Status)
    return Status.takeError();
  return Output->read();
}

Error linktune::becomeProgram(ArrayRef<std::string> Words,
                              ArrayRef<std::string> Settings) {
  Expected<std::string> Path = findProgram(Words[0]);
  if (!Path)
    return Path.takeError();
  outs().flush();
  execve(Path->c_str(), pointersTo(Words).data(),
         pointersTo(environmentWith(Settings)).data());
  return createFileError(*Path, errnoAsErrorCode());
}

Error linktune::writeScript(StringRef Path, const Twine &Body) {
  std::string Text = ("#!/bin/sh\n" + Body + "\n").str();
  if (auto Old = MemoryBuffer::getFile(Path);
      Old && (*Old)->getBuffer() == Text && sys::fs::can_execute(Path))
    return Error::success();
  if (std::error_code EC =
          sys::fs::create_directories(sys::path::parent_path(Path)))
    return createFileError(sys::path::parent_path(Path), EC);
  if (Error E = writeOutput(Path, Text))
    return E;
  return errorCodeToError(sys::fs::setPermissions(
      Path, sys::fs::all_read | sys::fs::all_exe | sys::fs::owner_write));
}
