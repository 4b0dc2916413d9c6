//===- SourceFile.cpp - A source file as it was compiled ------------------===//

#include "tools/report/page/SourceFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace linktune::report;

/// Generated code may have far longer lines than a page can show.
static constexpr size_t MaxLineBytes = 400;

static Expected<std::string> readText(StringRef Path, StringRef Digest) {
  // The program may have been compiled from a pipe.
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return createStringError("it is not a regular file");
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  StringRef Raw = (*File)->getBuffer();
  if (!Digest.empty() &&
      MD5::hash(arrayRefFromStringRef(Raw)).digest() != Digest)
    return createStringError("it has changed since it was compiled");

  Raw.consume_front("\xEF\xBB\xBF");
  // Clang ends a line at "\n", "\r\n" or "\r".
  std::string Text;
  for (auto [I, C] : enumerate(Raw))
    if (!Raw.substr(I).starts_with("\r\n"))
      Text += C == '\r' ? '\n' : C;
  return Text;
}

SourceFile::SourceFile(StringRef Path, StringRef Digest) {
  if (Error E = readText(Path, Digest).moveInto(Text))
    Problem = "the source '" + Path.str() +
              "' is not shown: " + toString(std::move(E));
  else
    text().split(Lines, '\n');
}

std::string SourceFile::line(size_t Number) const {
  StringRef Line = Lines[Number - 1].rtrim();
  if (Line.size() <= MaxLineBytes)
    return Line.str();
  size_t Size = MaxLineBytes;
  // Not within a character of UTF-8.
  while (Size && (Line[Size] & 0xC0) == 0x80)
    --Size;
  return (Line.take_front(Size) + " [...]").str();
}
