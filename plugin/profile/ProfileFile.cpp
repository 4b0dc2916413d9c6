//===- ProfileFile.cpp - Loads and validates a profile --------------------===//

#include "plugin/profile/ProfileFile.h"
#include "plugin/profile/BinaryProfile.h"
#include "plugin/profile/TextProfile.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

Error linktune::noSamplesError() {
  return createStringError("the profile has no samples; record a longer run "
                           "with 'linktune record'");
}

Error linktune::damagedError(const Twine &Cause) {
  return createStringError("the profile is damaged (" + Cause +
                           "); copy or record it again");
}

Error linktune::tooDeepError() {
  return createStringError("inlining nests deeper than the limit of " +
                           Twine(MaxInlineDepth) + "; record it again");
}

Error linktune::tooLargeError() {
  return createStringError(
      "the profile is over the limit of " + Twine(MaxProfileBytes >> 20) +
      " MiB; drop its coldest functions with "
      "'llvm-profdata-" +
      Twine(LLVM_VERSION_MAJOR) + " merge --sample --output-size-limit'");
}

static Error unreadableError(Error Cause) {
  return createStringError(
      "cannot read the profile: " + Twine(toString(std::move(Cause))) +
      "; name a file that 'linktune record' wrote");
}

/// Makes a copy, not a mapping: a recording may replace the file during the
/// link.
static Error readWithinLimit(sys::fs::file_t File, SmallString<0> &Bytes) {
  constexpr size_t Chunk = 1 << 16;
  sys::fs::file_status Status;
  if (std::error_code EC = sys::fs::status(File, Status))
    return unreadableError(errorCodeToError(EC));
  if (Status.getSize() > MaxProfileBytes)
    return tooLargeError();
  Bytes.reserve(Status.getSize() + Chunk);

  // A pipe has no size, and may have no end.
  while (Bytes.size() <= MaxProfileBytes) {
    size_t Had = Bytes.size();
    Bytes.resize_for_overwrite(Had + Chunk);
    Expected<size_t> Got =
        sys::fs::readNativeFile(File, {Bytes.data() + Had, Chunk});
    if (!Got)
      return unreadableError(Got.takeError());
    Bytes.truncate(Had + *Got);
    if (!*Got)
      return Error::success();
  }
  return tooLargeError();
}

Expected<std::unique_ptr<MemoryBuffer>>
linktune::loadProfileFile(StringRef Path) {
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return unreadableError(File.takeError());
  SmallString<0> Bytes;
  Error Failure = readWithinLimit(*File, Bytes);
  if (std::error_code EC = sys::fs::closeFile(*File); EC && !Failure)
    return unreadableError(errorCodeToError(EC));
  if (Failure)
    return Failure;
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes), Path);
}

/// If \p File is of a kind that is often mistaken for a sample profile, returns
/// a message that says what it is and what to do. Otherwise returns nothing.
static std::string describeOtherKind(const MemoryBuffer &File) {
  StringRef Bytes = File.getBuffer();
  if (RawInstrProfReader64::hasFormat(File) ||
      RawInstrProfReader32::hasFormat(File))
    return "this is a raw instrumented profile, not a sample profile; merge "
           "it with 'llvm-profdata-" +
           std::to_string(LLVM_VERSION_MAJOR) +
           " merge' and compile with -fprofile-use, or "
           "make a sample profile with 'linktune record'";
  if (IndexedInstrProfReader::hasFormat(File) ||
      Bytes.take_front(1 << 16).contains("\n# Func Hash:"))
    return "this is an instrumented profile, not a sample profile; compile "
           "with -fprofile-use, or make a sample profile with 'linktune "
           "record'";
  if (Bytes.starts_with("PERFILE2"))
    return "this is perf's own data, not a sample profile; convert it with "
           "'linktune import'";
  if (Bytes.starts_with("\177ELF"))
    return "this is a program, not its profile; make one with 'linktune "
           "record'";
  if (Bytes.contains('\0'))
    return "this is neither a binary sample profile nor UTF-8 text; unpack "
           "it or save it as UTF-8, or make a profile with 'linktune record'";
  return "";
}

using FormatCheck = Error (*)(StringRef Bytes);

/// Null if \p File is in no binary format.
static FormatCheck checkFor(const MemoryBuffer &File) {
  if (SampleProfileReaderExtBinary::hasFormat(File))
    return checkExtBinaryProfile;
  if (SampleProfileReaderRawBinary::hasFormat(File))
    return checkRawBinaryProfile;
  if (SampleProfileReaderGCC::hasFormat(File))
    return checkGCCProfile;
  return nullptr;
}

bool linktune::isSampleProfile(const MemoryBuffer &File) {
  return checkFor(File) ||
         !errorToBool(
             cleanProfileFile(MemoryBuffer::getMemBuffer(File)).takeError());
}

Expected<std::unique_ptr<MemoryBuffer>>
linktune::cleanProfileFile(std::unique_ptr<MemoryBuffer> File) {
  if (FormatCheck Check = checkFor(*File)) {
    if (Error E = Check(File->getBuffer()))
      return E;
    return File;
  }
  if (std::string Kind = describeOtherKind(*File); !Kind.empty())
    return createStringError(Twine(Kind));
  Expected<SmallString<0>> Text = cleanTextProfile(File->getBuffer());
  if (!Text)
    return Text.takeError();
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(*Text),
                                                   File->getBufferIdentifier());
}
