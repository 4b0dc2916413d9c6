//===- BinaryProfile.cpp - Checks a binary profile's structure ------------===//
//
// The layouts are those of llvm/ProfileData/SampleProfReader.h.
//
//===----------------------------------------------------------------------===//

#include "plugin/profile/BinaryProfile.h"
#include "plugin/Compat.h"
#include "plugin/profile/ProfileFile.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

namespace {

/// Reads fields from the front of a buffer. After the first fault it keeps that
/// error and empties the buffer, so every later field is zero and every loop
/// ends.
class Fields {
public:
  explicit Fields(StringRef Bytes) : Rest(Bytes) {}

protected:
  void fail(Error E) {
    Fault = Fault.value_or(toString(std::move(E)));
    Rest = "";
  }
  void require(bool Holds, const char *Otherwise) {
    if (!Holds)
      fail(damagedError(Otherwise));
  }

  StringRef bytes(uint64_t Size) {
    require(Size <= Rest.size(), "it is cut short");
    StringRef Taken = Rest.take_front(Size);
    Rest = Rest.substr(Size);
    return Taken;
  }
  template <typename T> T fixed() {
    StringRef Bytes = bytes(sizeof(T));
    return Bytes.empty()
               ? 0
               : support::endian::read<T>(Bytes.data(), endianness::little);
  }
  template <typename T = uint64_t> T number() {
    // LLVM's decoder shifts too far if it is given more than 64 bits need.
    StringRef Most = Rest.take_front(10);
    unsigned Size = 0;
    const char *Problem = nullptr;
    uint64_t Value =
        decodeULEB128(Most.bytes_begin(), &Size, Most.bytes_end(), &Problem);
    require(!Problem || Size != Rest.size(), "it is cut short");
    require(!Problem && Value == T(Value), "a number is out of range");
    bytes(Size);
    return Fault ? 0 : Value;
  }
  void string() { bytes(std::min(Rest.find('\0'), Rest.size()) + 1); }
  uint64_t index(uint64_t Index, uint64_t TableSize) {
    require(Index < TableSize, "a name is not in its table");
    return Index;
  }

  void repeat(uint64_t Times, function_ref<void()> Body) {
    for (; Times && !Fault; --Times)
      Body();
  }
  void untilEnd(function_ref<void()> Body) {
    while (!Rest.empty())
      Body();
  }
  /// Runs \p Body one level further down in inlined calls.
  void nest(function_ref<void()> Body) {
    if (++Depth > MaxInlineDepth)
      fail(tooDeepError());
    else
      Body();
    --Depth;
  }

  Error finish() {
    return Fault ? createStringError(Twine(*Fault)) : Error::success();
  }

  StringRef Rest;
  std::optional<std::string> Fault;

private:
  unsigned Depth = 0;
};

/// LLVM's two formats, which have most of their parts in common.
class LLVMChecker : Fields {
public:
  using Fields::Fields;
  Error checkRaw();
  Error checkExtensible();

private:
  void version();
  std::vector<SecHdrTableEntry> sectionTable();
  void uncompress(SmallVectorImpl<uint8_t> &Storage);
  void section(const SecHdrTableEntry &Entry);

  void summary();
  void names();
  void hashedNames(bool FixedLength);
  void contexts();
  void functions();
  void body();
  void offsets();
  void metadata(unsigned NumFields);

  uint64_t name() { return index(number(), NumNames); }
  uint64_t context() {
    return HasContexts ? index(number(), NumContexts) : name();
  }
  /// LLVM's readers are stricter with some line offsets than with others.
  template <typename Offset> void place() {
    number<Offset>();
    number<uint32_t>();
  }

  uint64_t NumNames = 0, NumContexts = 0, BytesUncompressed = 0;
  bool HasContexts = false, HasVTables = false;
  /// Where each function starts, and where the table of offsets says it does.
  std::vector<std::pair<uint64_t, uint64_t>> Starts, ListedStarts;
};

/// The format of GCC's AutoFDO.
class GCCChecker : Fields {
public:
  using Fields::Fields;
  Error check();

private:
  uint32_t word() { return fixed<uint32_t>(); }
  void body();

  uint32_t NumNames = 0;
};

} // namespace

void LLVMChecker::version() {
  number(); // The magic number.
  if (uint64_t Version = number(); Version != SPVersion())
    fail(createStringError(
        "the profile is damaged, or in version " + Twine(Version) +
        " of the format; have the " +
        "llvm-profdata-N of its own LLVM convert it to text"));
}

void LLVMChecker::summary() {
  repeat(5, [&] { number(); });
  repeat(number(), [&] { repeat(3, [&] { number(); }); });
}

void LLVMChecker::names() {
  NumNames = number();
  repeat(NumNames, [&] { string(); });
}

void LLVMChecker::hashedNames(bool FixedLength) {
  NumNames = number();
  repeat(NumNames, [&] {
    // LLVM's hash tables reserve these values.
    uint64_t Hash = FixedLength ? fixed<uint64_t>() : number();
    require(Hash != 0 && Hash < UINT64_MAX - 1, "a name's hash is blank");
  });
}

void LLVMChecker::contexts() {
  NumContexts = number();
  repeat(NumContexts, [&] {
    uint64_t NumFrames = number();
    require(NumFrames, "a context is empty");
    if (NumFrames > MaxInlineDepth)
      fail(tooDeepError());
    repeat(NumFrames, [&] {
      name();
      place<uint16_t>();
    });
  });
}

void LLVMChecker::body() {
  auto CountsByName = [&] {
    repeat(number<uint32_t>(), [&] {
      name();
      number();
    });
  };
  number(); // The total.
  repeat(number<uint32_t>(), [&] {
    place<uint16_t>();
    number();
    CountsByName();
  });
  repeat(number<uint32_t>(), [&] {
    place<uint32_t>();
    name();
    nest([&] { body(); });
  });
  if (HasVTables)
    repeat(number<uint32_t>(), [&] {
      place<uint16_t>();
      CountsByName();
    });
}

void LLVMChecker::functions() {
  size_t Size = Rest.size();
  untilEnd([&] {
    uint64_t Start = Size - Rest.size();
    number(); // The count of entries.
    Starts.emplace_back(context(), Start);
    nest([&] { body(); });
  });
}

void LLVMChecker::offsets() {
  repeat(number(), [&] {
    uint64_t Context = context();
    ListedStarts.emplace_back(Context, number());
  });
}

void LLVMChecker::metadata(unsigned NumFields) {
  context();
  repeat(NumFields, [&] { number(); });
  if (!HasContexts)
    repeat(number<uint32_t>(), [&] {
      place<uint32_t>();
      nest([&] { metadata(NumFields); });
    });
}

Error LLVMChecker::checkRaw() {
  version();
  summary();
  names();
  functions();
  return finish();
}

/// Returns the sections that are not empty, in the order that they are read.
std::vector<SecHdrTableEntry> LLVMChecker::sectionTable() {
  std::vector<SecHdrTableEntry> Table;
  repeat(fixed<uint64_t>(), [&] {
    uint64_t Type = fixed<uint64_t>(), Flags = fixed<uint64_t>();
    uint64_t Offset = fixed<uint64_t>(), Size = fixed<uint64_t>();
    bool IsKnown = (Type >= SecProfSummary && Type <= SecCSNameTable) ||
                   Type == SecLBRProfile;
    require(IsKnown || !Size, "a section is of no kind that this LLVM knows");
    if (IsKnown && Size)
      Table.push_back({SecType(Type), Flags, Offset, Size, /*LayoutIndex=*/0});
  });

  // These sections determine how the others are parsed.
  for (SecType Type : {SecProfSummary, SecNameTable, SecCSNameTable})
    require(count_if(Table, [&](auto &S) { return S.Type == Type; }) <= 1,
            "a section appears twice");
  require(!Table.empty() && Table.front().Type == SecProfSummary,
          "it has no summary");
  return Table;
}

void LLVMChecker::uncompress(SmallVectorImpl<uint8_t> &Storage) {
  constexpr uint64_t BestZlibRatio = 1032;
  uint64_t Size = number();
  StringRef Packed = bytes(number());
  require(Rest.empty() && Size && Size / BestZlibRatio <= Packed.size(),
          "a compressed section has the wrong size");
  BytesUncompressed += Size;
  if (BytesUncompressed > MaxProfileBytes)
    fail(tooLargeError());
  if (!compression::zlib::isAvailable())
    fail(createStringError("the profile is compressed, and this LLVM was "
                           "built without zlib; convert it to text"));
  if (Fault)
    return;
  bool Failed = errorToBool(compression::zlib::decompress(
      arrayRefFromStringRef(Packed), Storage, Size));
  Rest = toStringRef(Storage);
  require(!Failed && Rest.size() == Size, "a section does not uncompress");
}

void LLVMChecker::section(const SecHdrTableEntry &Entry) {
  switch (Entry.Type) {
  case SecProfSummary:
    HasContexts = hasSecFlag(Entry, SecProfSummaryFlags::SecFlagFullContext);
    HasVTables = hasSecFlag(Entry, SecProfSummaryFlags(compat::VTablesFlag));
    if (HasVTables && !compat::ReadsVTables)
      fail(createStringError("the profile is damaged, or has counts of "
                             "vtables, which this LLVM cannot read; have "
                             "llvm-profdata-22 convert it to text"));
    return summary();
  case SecNameTable: {
    bool Fixed = hasSecFlag(Entry, SecNameTableFlags::SecFlagFixedLengthMD5);
    if (hasSecFlag(Entry, SecNameTableFlags::SecFlagMD5Name))
      return hashedNames(Fixed);
    require(!Fixed, "the names are both hashed and not");
    return names();
  }
  case SecCSNameTable:
    return contexts();
  case SecLBRProfile:
    return functions();
  case SecFuncOffsetTable:
    return offsets();
  case SecFuncMetadata: {
    unsigned NumFields =
        hasSecFlag(Entry, SecFuncMetadataFlags::SecFlagIsProbeBased) +
        hasSecFlag(Entry, SecFuncMetadataFlags::SecFlagHasAttribute);
    return untilEnd([&] { nest([&] { metadata(NumFields); }); });
  }
  default: // The list of symbols.
    return untilEnd([&] { string(); });
  }
}

Error LLVMChecker::checkExtensible() {
  StringRef File = Rest;
  version();
  std::vector<SecHdrTableEntry> Table = sectionTable(), InFile = Table;
  sort(InFile, [](auto &A, auto &B) { return A.Offset < B.Offset; });
  for (const SecHdrTableEntry &Entry : InFile) {
    require(Entry.Offset == File.size() - Rest.size(),
            "a section is out of place");
    bytes(Entry.Size);
  }
  if (!Rest.empty())
    fail(createStringError("there are bytes after the end of the profile; join "
                           "profiles with 'llvm-profdata-" +
                           Twine(LLVM_VERSION_MAJOR) + " merge --sample'"));

  for (const SecHdrTableEntry &Entry : Table) {
    if (Fault)
      break;
    SmallVector<uint8_t, 0> Storage;
    Rest = File.substr(Entry.Offset, Entry.Size);
    if (hasSecFlag(Entry, SecCommonFlags::SecFlagCompress))
      uncompress(Storage);
    section(Entry);
    require(Rest.empty(), "a section is longer than its contents");
  }
  sort(Starts);
  sort(ListedStarts);
  require(Starts == ListedStarts, "its functions and their index disagree");
  return finish();
}

void GCCChecker::body() {
  index(word(), NumNames);
  uint32_t NumPlaces = word(), NumCalls = word();
  repeat(NumPlaces, [&] {
    word(); // The place.
    uint32_t NumTargets = word();
    fixed<uint64_t>();
    repeat(NumTargets, [&] {
      word(); // The kind of histogram.
      index(fixed<uint64_t>(), NumNames);
      fixed<uint64_t>();
    });
  });
  repeat(NumCalls, [&] {
    word(); // The place.
    nest([&] { body(); });
  });
}

Error GCCChecker::check() {
  constexpr size_t Header = 12, SectionHeader = 8;
  bytes(Header + SectionHeader);
  NumNames = word();
  repeat(NumNames, [&] { bytes(word() * uint64_t(sizeof(uint32_t))); });
  bytes(SectionHeader);
  repeat(word(), [&] {
    fixed<uint64_t>(); // The count of entries.
    nest([&] { body(); });
  });
  return finish();
}

Error linktune::checkExtBinaryProfile(StringRef Bytes) {
  return LLVMChecker(Bytes).checkExtensible();
}

Error linktune::checkRawBinaryProfile(StringRef Bytes) {
  return LLVMChecker(Bytes).checkRaw();
}

Error linktune::checkGCCProfile(StringRef Bytes) {
  return GCCChecker(Bytes).check();
}
