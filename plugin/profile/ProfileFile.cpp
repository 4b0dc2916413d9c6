//===- ProfileFile.cpp - The bytes of a sample profile --------------------===//

#include "plugin/profile/ProfileFile.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/SampleProfReader.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

Error linktune::noSamplesError() {
  return createStringError("the profile has no samples; record a longer run "
                           "with 'linktune record'");
}

/// What \p File is and what to do, if it is often taken for a sample profile.
static const char *describeOtherKind(const MemoryBuffer &File) {
  if (RawInstrProfReader64::hasFormat(File) ||
      RawInstrProfReader32::hasFormat(File))
    return "this is a raw instrumented profile, not a sample profile; merge "
           "it with 'llvm-profdata merge' and compile with -fprofile-use, or "
           "make a sample profile with 'linktune record'";
  if (IndexedInstrProfReader::hasFormat(File))
    return "this is an instrumented profile, not a sample profile; compile "
           "with -fprofile-use, or make a sample profile with 'linktune "
           "record'";
  if (File.getBuffer().starts_with("PERFILE2"))
    return "this is perf's own data, not a sample profile; convert it with "
           "llvm-profgen, or make a sample profile with 'linktune record'";
  if (File.getBuffer().starts_with("\177ELF"))
    return "this is a program, not its profile; make one with 'linktune "
           "record'";
  if (File.getBuffer().contains('\0'))
    return "this is neither a binary sample profile nor UTF-8 text; unpack "
           "it or save it as UTF-8, or make a profile with 'linktune record'";
  return nullptr;
}

static Expected<std::string> cleanText(StringRef Text) {
  std::string Clean;
  Clean.reserve(Text.size() + 1);
  size_t Deepest = 0; // How far the next line may be indented.
  for (uint64_t Number = 1; !Text.empty(); ++Number) {
    StringRef Line;
    std::tie(Line, Text) = Text.split('\n');
    // Joined files have marks in the middle too.
    Line.consume_front("\xEF\xBB\xBF");
    Line = Line.rtrim();
    StringRef Content = Line.ltrim();
    if (Content.empty() || Content.starts_with("#")) {
      Clean += '\n';
      continue;
    }

    auto Fail = [&](const Twine &Cause) {
      return createStringError("line " + Twine(Number) + ": " + Cause);
    };
    size_t Depth = Line.size() - Content.size();
    if (Line.find_first_not_of(' ') != Depth)
      return Fail("a tab leaves the depth of inlining unclear; indent by one "
                  "space a level");
    if (Depth > MaxInlineDepth)
      return Fail("inlining nests deeper than the limit of " +
                  Twine(MaxInlineDepth));
    if (Depth > Deepest)
      return Fail("indented too far; indent by one space a level");
    if (Content.contains('\r'))
      return Fail("a carriage return inside the line; save the file with "
                  "line feeds");

    size_t Start = Clean.size();
    Clean += Line;
    std::replace(Clean.begin() + Start, Clean.end(), '\t', ' ');
    StringRef Written = StringRef(Clean).substr(Start + Depth);
    auto [Place, Record] = Written.split(':');
    bool HasCount = Record.size() >= 2 && isDigit(Record[1]);
    if (Depth == 0) {
      StringRef Counts = Written.rsplit(':').first.rsplit(':').second;
      if (Counts.empty() || !all_of(Counts, isDigit) || !isDigit(Line.back()))
        return Fail("expected a function as 'name:total:entries'; make a "
                    "sample profile with 'linktune record'");
    } else if (!Place.starts_with("!") &&
               (Record.size() < 2 || Record[0] != ' ' || Record[1] == ' ')) {
      // LLVM skips one character after the colon, whatever it is.
      return Fail("expected one space and a count or a callee after the colon");
    }
    Deepest = Depth && HasCount ? Depth : Depth + 1;
    Clean += '\n';
  }
  if (StringRef(Clean).trim().empty())
    return noSamplesError();
  return Clean;
}

Expected<std::unique_ptr<MemoryBuffer>>
linktune::cleanProfileFile(std::unique_ptr<MemoryBuffer> File) {
  if (SampleProfileReaderExtBinary::hasFormat(*File) ||
      SampleProfileReaderRawBinary::hasFormat(*File) ||
      SampleProfileReaderGCC::hasFormat(*File))
    return File;
  if (const char *Kind = describeOtherKind(*File))
    return createStringError(Kind);
  Expected<std::string> Text = cleanText(File->getBuffer());
  if (!Text)
    return Text.takeError();
  return MemoryBuffer::getMemBufferCopy(*Text, File->getBufferIdentifier());
}
