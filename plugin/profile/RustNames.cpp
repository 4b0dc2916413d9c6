//===- RustNames.cpp - The parts of a Rust symbol -------------------------===//

#include "plugin/profile/RustNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace linktune;

/// Consumes a decimal length, and then that many characters, from \p Rest.
static std::optional<StringRef> takeSegment(StringRef &Rest) {
  size_t Length;
  if (Rest.consumeInteger(10, Length) || Length > Rest.size())
    return std::nullopt;
  StringRef Segment = Rest.take_front(Length);
  Rest = Rest.drop_front(Length);
  return Segment;
}

static bool isHash(StringRef Segment) {
  return Segment.size() == 17 && Segment.consume_front("h") &&
         all_of(Segment, isHexDigit);
}

size_t linktune::legacyRustLength(StringRef Name) {
  StringRef Rest = Name;
  if (!Rest.consume_front("_ZN"))
    return 0;
  while (std::optional<StringRef> Segment = takeSegment(Rest))
    if (isHash(*Segment) && (Rest == "E" || Rest.starts_with("E.")))
      return Name.size() - Rest.size() + 1;
  return 0;
}

bool linktune::isRustName(StringRef Name) {
  // A v0 path begins with one of these tags, and leads to a crate's hash.
  return legacyRustLength(Name) ||
         (Name.size() > 2 && Name.starts_with("_R") &&
          StringRef("CINMXY").contains(Name[2]) && Name.contains("Cs"));
}

/// Decodes a legacy escape, such as the `LT` of `$LT$`.
static std::optional<std::string> unescape(StringRef Code) {
  unsigned Point = StringSwitch<unsigned>(Code)
                       .Case("SP", '@')
                       .Case("BP", '*')
                       .Case("RF", '&')
                       .Case("LT", '<')
                       .Case("GT", '>')
                       .Case("LP", '(')
                       .Case("RP", ')')
                       .Case("C", ',')
                       .Default(0);
  if (!Point && (!Code.consume_front("u") || Code.getAsInteger(16, Point)))
    return std::nullopt;
  char Bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *End = Bytes;
  if (Point < ' ' || !ConvertCodePointToUTF8(Point, End))
    return std::nullopt;
  return std::string(Bytes, End);
}

static void appendSegment(StringRef Segment, std::string &Path) {
  if (Segment.starts_with("_$"))
    Segment = Segment.drop_front();
  while (!Segment.empty()) {
    auto [Code, After] = Segment.drop_front().split('$');
    std::optional<std::string> Escaped =
        Segment.front() == '$' ? unescape(Code) : std::nullopt;
    if (Segment.consume_front("..")) {
      Path += "::";
    } else if (Escaped) {
      Path += *Escaped;
      Segment = After;
    } else {
      Path += Segment.front();
      Segment = Segment.drop_front();
    }
  }
}

static std::string legacyPath(StringRef Symbol) {
  std::string Path;
  StringRef Rest = Symbol.drop_front(3);
  ListSeparator Colons("::");
  for (StringRef Segment = *takeSegment(Rest); Rest != "E";
       Segment = *takeSegment(Rest)) {
    Path += Colons;
    appendSegment(Segment, Path);
  }
  return Path;
}

std::optional<std::string> linktune::rustPath(StringRef Symbol) {
  if (size_t Length = legacyRustLength(Symbol))
    return legacyPath(Symbol.take_front(Length));
  std::string Path;
  if (isRustName(Symbol) && nonMicrosoftDemangle(Symbol.split('.').first, Path))
    return Path;
  return std::nullopt;
}

std::string linktune::shortRustPath(StringRef Path) {
  int Outside = Path.consume_front("<"), Depth = Outside;
  bool InTrait = false;
  std::string Short;
  for (; !Path.empty(); Path = Path.drop_front()) {
    InTrait |= Outside && Depth == Outside && Path.starts_with(" as ");
    // The arrow of a function's type closes nothing.
    if (Path.starts_with("->") || Path.starts_with("::<"))
      Path = Path.drop_front(Path.front() == ':' ? 2 : 1);
    else if (Path.front() == '>' && --Depth < Outside)
      std::tie(Outside, InTrait) = std::pair(0, false);
    Depth += Path.front() == '<';
    if (Depth == Outside && !InTrait && Path.front() != '>')
      Short += Path.front();
  }
  return Short;
}

std::string linktune::rustCrate(StringRef Symbol) {
  std::string Path = rustPath(Symbol).value_or("");
  StringRef First = StringRef(Path).split("::").first;
  return First.substr(First.find_last_of("<[(&*, ") + 1).str();
}

uint64_t linktune::rustInstance(StringRef Symbol, StringRef DebugName) {
  return (DebugName.ends_with(">") || DebugName.ends_with("}")) &&
                 legacyRustLength(Symbol)
             ? xxh3_64bits(DebugName)
             : 0;
}

std::string InstanceNote::str() const {
  return Prefix.str() + utohexstr(Function) + ':' + utohexstr(Instance);
}

std::optional<InstanceNote> InstanceNote::parse(StringRef Name) {
  InstanceNote Note = {};
  if (!Name.consume_front(Prefix) ||
      Name.split(':').first.getAsInteger(16, Note.Function) ||
      Name.split(':').second.getAsInteger(16, Note.Instance))
    return std::nullopt;
  return Note;
}
