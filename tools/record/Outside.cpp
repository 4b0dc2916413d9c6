//===- Outside.cpp - Where the time outside the program went --------------===//

#include "tools/record/Outside.h"
#include "plugin/profile/Names.h"
#include "plugin/remarks/Schema.h"
#include "tools/convert/LibraryCalls.h"
#include "tools/support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace linktune;

namespace {

/// Symbolises the addresses of one file.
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
    if (!isSystemHeader(Path))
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

  /// The function that the program called.
  struct Call {
    /// For the user to read.
    std::string Function;
    /// These may be unknown.
    std::string Line;
    StringRef Symbol;
  };
  /// Returns nothing if the innermost frame of \p Stack is in the program.
  std::optional<Call> of(ArrayRef<CodeAddress> Stack);

private:
  CodeNames *namesFor(CodeAddress Address);
  StringRef symbolAt(CodeAddress Address);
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

StringRef Attribution::symbolAt(CodeAddress Address) {
  CodeNames *Names = namesFor(Address);
  return Names ? Names->symbolAt(Address) : "";
}

std::string Attribution::functionAt(CodeAddress Address) {
  if (binaryOf(Address) == BinaryTable::NoFile)
    return NoFileName;
  if (StringRef Symbol = symbolAt(Address); !Symbol.empty())
    return demangled(Symbol);
  StringRef Path = Files.nameOf(Files.table().path(binaryOf(Address)));
  return ("other code of " + sys::path::filename(Path)).str();
}

std::optional<Attribution::Call> Attribution::of(ArrayRef<CodeAddress> Stack) {
  // A return address is just past its call, so step back into the call. All
  // code that has no file has the address zero.
  auto Place = [&](size_t Depth) {
    return Stack[Depth] - (Depth != 0 && offsetOf(Stack[Depth]) != 0);
  };
  for (size_t Depth = 0; Depth != Stack.size(); ++Depth) {
    CodeNames *Names = namesFor(Place(Depth));
    if (!Names || !Names->isProgram(Place(Depth)))
      continue;
    if (!Depth)
      return std::nullopt;
    // Prefer the symbol that the call is bound to. A stripped library has no
    // symbol for the variant of strlen that it selected, for example.
    StringRef Callee = Names->calls().calleeBefore(Stack[Depth]);
    std::string Line = Names->lineAt(Place(Depth));
    if (Callee.empty())
      return Call{functionAt(Place(Depth - 1)), Line,
                  symbolAt(Place(Depth - 1))};
    return Call{demangled(Callee), Line, Callee};
  }
  return Call{functionAt(Place(Stack.size() - 1)), "", ""};
}

/// The largest parts of \p Whole, without those that are too small to matter or
/// have too few samples to trust.
static SmallVector<std::pair<StringRef, const TimeAccount *>>
mainParts(const TimeAccount &Whole, double AllSeconds, size_t Limit) {
  constexpr double LeastShare = 0.01;
  constexpr uint64_t LeastSamples = 3;
  SmallVector<std::pair<StringRef, const TimeAccount *>> Found;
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

TimeBreakdown::TimeBreakdown(const StackSamples &Samples, CodeFiles &Files,
                             CPUTime Used) {
  for (const TimeSamples &Time : make_second_range(Samples))
    User += Time.Seconds;
  if (!User)
    return;
  // A run of a few clock ticks may have been accounted no user time at all.
  double Scale = Used.User > 0 ? Used.User / User : 1;
  Kernel = Used.Kernel / Scale;
  Times.addKernel(Used.Kernel);

  Attribution Places(Files);
  for (const auto &[Stack, Time] : Samples) {
    Times.addFile(Files.nameOf(Files.table().path(binaryOf(Stack.front()))),
                  Time.Seconds * Scale);
    std::optional<Attribution::Call> Call = Places.of(Stack);
    if (!Call)
      continue;
    if (!Call->Symbol.empty())
      Times.add(RunTimes::Callee, Call->Symbol, Time.Seconds * Scale);
    TimeAccount &Function = Outside.Parts[Call->Function];
    for (TimeAccount *A : {&Outside, &Function, &Function.Parts[Call->Line]})
      A->Total += Time;
  }
}

void TimeBreakdown::printOutside(raw_ostream &OS) const {
  constexpr double LeastShareOutside = 0.05;
  constexpr size_t MaxFunctions = 8, MaxLines = 3;
  double All = User + Kernel;
  auto Functions = mainParts(Outside, All, MaxFunctions);
  if (Functions.empty() || Outside.Total.Seconds < LeastShareOutside * All)
    return;

  auto Share = [&](const TimeAccount &A) { return A.Total.Seconds / All; };
  OS << formatv("linktune: about {0:P0} of the time was outside the program:\n",
                Share(Outside) + Kernel / All);
  for (auto [Name, Function] : Functions) {
    OS << formatv("{0,6:P0} in {1}", Share(*Function), printable(Name));
    StringRef Separator = ": ";
    for (auto [Line, Caller] : mainParts(*Function, All, MaxLines))
      OS << formatv("{0}{1:P0} from {2}", std::exchange(Separator, ", "),
                    Share(*Caller), printable(Line));
    OS << '\n';
  }
}
