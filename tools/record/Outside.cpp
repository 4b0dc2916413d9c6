//===- Outside.cpp - Where the time outside the program went --------------===//

#include "tools/record/Outside.h"
#include "tools/record/LibraryCalls.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;

namespace {

/// Says what the addresses in one file's code are.
class CodeNames {
public:
  explicit CodeNames(BinaryFile Opened);

  /// Whether \p Address is in code that Clang compiled, with line tables.
  bool isProgram(CodeAddress Address);
  std::string lineAt(CodeAddress Address);
  const LibraryCalls &calls() const { return Calls; }
  StringRef symbolAt(CodeAddress Address) const;

private:
  BinaryFile File;
  DenseMap<CodeAddress, std::string> Lines;
  LibraryCalls Calls{File};
  /// The start and the name of each function, by its end.
  std::map<CodeAddress, std::pair<CodeAddress, StringRef>> Symbols;
};

/// Time, and how it divides.
struct Account {
  TimeSamples Total;
  std::map<std::string, Account> Parts;
};

} // namespace

CodeNames::CodeNames(BinaryFile Opened) : File(std::move(Opened)) {
  File.forEachSymbol([&](StringRef Name, CodeAddress Begin, uint64_t Size) {
    Symbols.try_emplace(Begin + Size, Begin, Name);
  });
}

bool CodeNames::isProgram(CodeAddress Address) {
  if (Lines.contains(Address))
    return true;
  DWARFDie Function = File.functionAt(Address);
  return Function &&
         dwarf::toStringRef(
             Function.getDwarfUnit()->getUnitDIE().find(dwarf::DW_AT_producer))
             .contains("clang");
}

std::string CodeNames::lineAt(CodeAddress Address) {
  std::string &Line = Lines[Address];
  if (!Line.empty())
    return Line;
  // The user cannot change a line of the system's headers.
  DIInliningInfo Frames = File.framesAt(Address);
  for (unsigned I = 0; I != Frames.getNumberOfFrames(); ++I) {
    const DILineInfo &Frame = Frames.getFrame(I);
    StringRef Path = Frame.FileName;
    Line = sys::path::filename(Path);
    if (Frame.Line)
      Line += ":" + std::to_string(Frame.Line);
    if (!Path.starts_with("/usr/include/") && !Path.contains("/include/c++/"))
      break;
  }
  return Line;
}

StringRef CodeNames::symbolAt(CodeAddress Address) const {
  auto Found = Symbols.upper_bound(Address);
  return Found != Symbols.end() && Found->second.first <= Address
             ? Found->second.second
             : "";
}

namespace {

class Attribution {
public:
  explicit Attribution(CodeFiles &Files) : Files(Files) {}

  /// The function that the program called and the line that called it, which
  /// may be unknown. Nothing, if \p Stack starts in the program.
  std::optional<std::pair<std::string, std::string>>
  of(ArrayRef<CodeAddress> Stack);

private:
  CodeNames *namesFor(CodeAddress Address);
  std::string functionAt(CodeAddress Address);

  CodeFiles &Files;
  std::map<unsigned, std::optional<CodeNames>> Opened;
};

} // namespace

CodeNames *Attribution::namesFor(CodeAddress Address) {
  auto [Entry, IsNew] = Opened.try_emplace(binaryOf(Address));
  if (IsNew && Entry->first != BinaryTable::NoFile)
    if (auto File =
            expectedToOptional(BinaryFile::open(Files.table(), Entry->first)))
      Entry->second.emplace(std::move(*File));
  return Entry->second ? &*Entry->second : nullptr;
}

std::string Attribution::functionAt(CodeAddress Address) {
  if (binaryOf(Address) == BinaryTable::NoFile)
    return "code that has no file";
  CodeNames *Names = namesFor(Address);
  if (StringRef Symbol = Names ? Names->symbolAt(Address) : ""; !Symbol.empty())
    return demangle(Symbol);
  StringRef Path = Files.nameOf(Files.table().path(binaryOf(Address)));
  return ("other code of " + sys::path::filename(Path)).str();
}

std::optional<std::pair<std::string, std::string>>
Attribution::of(ArrayRef<CodeAddress> Stack) {
  // A return leads just past its call. Code that has no file is all at zero.
  auto Place = [&](size_t Depth) {
    return Stack[Depth] - (Depth != 0 && offsetOf(Stack[Depth]) != 0);
  };
  for (size_t Depth = 0; Depth != Stack.size(); ++Depth) {
    CodeNames *Names = namesFor(Place(Depth));
    if (!Names || !Names->isProgram(Place(Depth)))
      continue;
    if (!Depth)
      return std::nullopt;
    // A stripped library has no name for the strlen that it chose.
    StringRef Callee = Names->calls().calleeBefore(Stack[Depth]);
    return std::pair(Callee.empty() ? functionAt(Place(Depth - 1))
                                    : demangle(Callee),
                     Names->lineAt(Place(Depth)));
  }
  return std::pair(functionAt(Place(Stack.size() - 1)), "");
}

/// The largest parts of \p Whole that are more than chance and worth a look.
static SmallVector<std::pair<StringRef, const Account *>>
mainParts(const Account &Whole, double AllSeconds, size_t Limit) {
  constexpr double LeastShare = 0.01;
  constexpr uint64_t LeastSamples = 3;
  SmallVector<std::pair<StringRef, const Account *>> Found;
  for (const auto &[Name, Part] : Whole.Parts)
    if (!Name.empty() && Part.Total.Count >= LeastSamples &&
        Part.Total.Seconds >= LeastShare * AllSeconds)
      Found.emplace_back(Name, &Part);
  sort(Found, [](auto &A, auto &B) {
    return std::tie(B.second->Total.Seconds, A.first) <
           std::tie(A.second->Total.Seconds, B.first);
  });
  Found.truncate(std::min(Found.size(), Limit));
  return Found;
}

void linktune::printOutsideTime(raw_ostream &OS, const StackSamples &Samples,
                                CodeFiles &Files) {
  constexpr double LeastShareOutside = 0.05;
  constexpr size_t MaxFunctions = 8, MaxLines = 3;
  Attribution Places(Files);
  Account Outside;
  double All = 0;
  for (const auto &[Stack, Time] : Samples) {
    All += Time.Seconds;
    if (auto Call = Places.of(Stack)) {
      Account &Function = Outside.Parts[Call->first];
      for (Account *A : {&Outside, &Function, &Function.Parts[Call->second]})
        A->Total += Time;
    }
  }
  auto Functions = mainParts(Outside, All, MaxFunctions);
  if (Functions.empty() || Outside.Total.Seconds < LeastShareOutside * All)
    return;

  auto Share = [&](const Account &A) { return A.Total.Seconds / All; };
  OS << formatv("linktune: about {0:P0} of the time was outside the program:\n",
                Share(Outside));
  for (auto [Name, Function] : Functions) {
    OS << formatv("{0,6:P0} in {1}", Share(*Function), Name);
    StringRef Separator = ": ";
    for (auto [Line, Caller] : mainParts(*Function, All, MaxLines))
      OS << formatv("{0}{1:P0} from {2}", std::exchange(Separator, ", "),
                    Share(*Caller), Line);
    OS << '\n';
  }
}
