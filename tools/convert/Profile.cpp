//===- Profile.cpp - A sample profile from execution counts ---------------===//

#include "tools/convert/Profile.h"
#include "plugin/profile/HomeNote.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/RustNames.h"
#include "plugin/profile/SizeNote.h"
#include "tools/convert/BinaryFile.h"
#include "tools/convert/FoldedFunctions.h"
#include "tools/convert/FoldedSymbols.h"
#include "tools/convert/LibraryCalls.h"
#include "tools/convert/LineCounts.h"
#include "tools/convert/ValueNotes.h"
#include "tools/support/Output.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/Path.h"
#include <cmath>

using namespace llvm;
using namespace llvm::sampleprof;
using namespace linktune;

class Profile::Builder {
public:
  Builder(const BinaryTable &Binaries, ArrayRef<Edge> Edges,
          const SeenValues &Values, bool UnseenIsCold);

  SampleProfileMap Functions;
  /// The functions that never ran, and the notes.
  ProfileSymbolList SymbolList;
  std::vector<BinaryCoverage> Coverage;

private:
  Error addBinary(unsigned Number, BinaryCoverage &Covered);
  void addFunctions(BinaryFile &File, ArrayRef<Edge> Own,
                    BinaryCoverage &Covered);
  void addTwins(BinaryFile &File, const FoldedSymbols &Symbols);
  void addFunction(const RecordedFunction &Function,
                   const FunctionSource &Source, double Share);
  uint64_t entriesOf(const RecordedFunction &Function) const;
  void addSymbols(BinaryFile &File, bool ListCold);
  void noteInstance(StringRef Symbol, StringRef DebugName);
  void noteSize(BinaryFile &File, StringRef Path);
  void noteHomes(BinaryFile &File, StringRef Path);
  void addStubs(const BinaryFile &File, ArrayRef<Edge> Own);
  void addBoundCalls(const BinaryFile &File, ArrayRef<Edge> Own);
  CodeAddress pastStub(CodeAddress Target) const;
  void addFoldedFunctions();
  void addCallTargets();

  const BinaryTable &Binaries;
  ArrayRef<Edge> Edges;
  const SeenValues &Values;
  bool UnseenIsCold;
  BumpPtrAllocator Allocator;
  UniqueStringSaver Names{Allocator};
  /// How often each address was reached, other than by a return.
  DenseMap<CodeAddress, uint64_t> Arrivals;
  DenseMap<CodeAddress, FunctionId> NameAtEntry;
  DenseMap<CodeAddress, const Edge *> WayOutOfStub;
  /// The callees that relocations name, by the address of a call whose edges do
  /// not reach its callee.
  DenseMap<CodeAddress, FunctionId> BoundCallee;
  std::vector<OutgoingCall> Calls;
  /// These wait until all their callers are known.
  FoldedFunctions Folded;
  std::vector<std::string> Homes;
};

Profile::Builder::Builder(const BinaryTable &Binaries, ArrayRef<Edge> Edges,
                          const SeenValues &Values, bool UnseenIsCold)
    : Binaries(Binaries), Edges(Edges), Values(Values),
      UnseenIsCold(UnseenIsCold) {
  for (const Edge &E : Edges)
    if (E.From.Exit != Transfer::Return)
      Arrivals[E.To] += E.Count;

  for (unsigned Number = 0; Number < Binaries.size(); ++Number) {
    BinaryCoverage Covered;
    Covered.Path = Binaries.path(Number);
    for (const Edge &E : edgesFrom(Edges, Number))
      Covered.Executed += E.Count;
    if (!Covered.Executed)
      continue;
    if (Number == BinaryTable::NoFile)
      Covered.Omitted[{"it was made at run time, or is the kernel's", false}] =
          Covered.Executed;
    else if (Error E = addBinary(Number, Covered))
      Covered.Omitted[{toString(std::move(E))}] = Covered.Executed;
    Coverage.push_back(std::move(Covered));
  }
  sort(Coverage, [](const BinaryCoverage &A, const BinaryCoverage &B) {
    return std::tie(B.Executed, A.Path) < std::tie(A.Executed, B.Path);
  });
  if (count_if(Coverage, [](auto &B) { return B.InProfile != 0; }) > 1)
    for (StringRef Note : Homes)
      SymbolList.add(Note, /*Copy=*/true);
  addFoldedFunctions();
  addCallTargets();
}

Error Profile::Builder::addBinary(unsigned Number, BinaryCoverage &Covered) {
  Expected<BinaryFile> File = BinaryFile::open(Binaries, Number);
  if (!File)
    return File.takeError();

  ArrayRef<Edge> Own = edgesFrom(Edges, Number);
  Error Unusable = File->checkLineTables();
  if (!Unusable)
    addFunctions(*File, Own, Covered);
  addSymbols(*File, UnseenIsCold && Covered.InProfile);
  if (Covered.InProfile) {
    noteSize(*File, Binaries.realPath(Number));
    noteHomes(*File, Binaries.realPath(Number));
  }
  addStubs(*File, Own);
  if (Covered.InProfile)
    addBoundCalls(*File, Own);
  return Unusable;
}

static FunctionSource withCodeAddresses(FunctionSource Source,
                                        const BinaryFile &File) {
  for (FunctionSource::Row &Row :
       concat<FunctionSource::Row>(Source.Rows, Source.NotedRows)) {
    uint64_t Size = Row.End - Row.Begin;
    Row.Begin = File.fromLinkTime(Row.Begin);
    Row.End = Row.Begin + Size;
  }
  for (FunctionSource::Call &Call : Source.Calls)
    Call.Address = File.fromLinkTime(Call.Address);
  return Source;
}

void Profile::Builder::addFunctions(BinaryFile &File, ArrayRef<Edge> Own,
                                    BinaryCoverage &Covered) {
  FoldedSymbols Symbols(File.debugObject(), [&](uint64_t At, uint64_t Size) {
    CodeAddress Begin = File.fromLinkTime(At);
    return !edgesFrom(Own, Begin, Begin + Size).empty();
  });
  BitVector Done(Own.size());
  uint64_t InStubs = 0;
  for (auto [Index, First] : enumerate(Own)) {
    if (Done[Index])
      continue;
    if (File.isStub(First.From.Begin)) {
      InStubs += First.Count;
      continue;
    }
    DWARFDie Die = File.functionAt(First.From.Begin);
    // Without its first line, no offset in it could be right.
    if (!Die || !Die.getDeclLine()) {
      Covered.Omitted[File.whyUndescribed(First.From.Begin)] += First.Count;
      continue;
    }
    RecordedFunction Function;
    uint64_t Executed = 0;
    for (const DWARFAddressRange &Range :
         expectedToOptional(Die.getAddressRanges())
             .value_or(DWARFAddressRangesVector())) {
      CodeAddress Begin = File.fromLinkTime(Range.LowPC);
      // A function in several parts lists the one with its entry first.
      if (!Function.Entry)
        Function.Entry = Begin;
      for (const Edge &E :
           edgesFrom(Own, Begin, Begin + (Range.HighPC - Range.LowPC))) {
        Done.set(&E - Own.data());
        Function.Edges.push_back(E);
        Executed += E.Count;
      }
    }
    if (!Executed)
      continue;
    Covered.InProfile += Executed;
    Function.Sources.push_back(withCodeAddresses(readSource(Die), File));
    const FunctionSource &Source = Function.Sources.front();
    NameAtEntry[Function.Entry] = profileName(Source.name(), Names);
    for (const ValueNote &Note : notesFor(Source, Values))
      SymbolList.add(Note.str(), /*Copy=*/true);
    if (uint64_t Entries = entriesOf(Function);
        Symbols.isShared(File.toLinkTime(Function.Entry)))
      Folded.add(std::move(Function), Entries);
    else
      addFunction(Function, Source, /*Share=*/1);
  }
  addTwins(File, Symbols);
  // Stubs have no source lines, so do not report them as missing from the
  // profile.
  if (Covered.InProfile)
    Covered.InProfile += InStubs;
}

void Profile::Builder::addTwins(BinaryFile &File,
                                const FoldedSymbols &Symbols) {
  auto Add = [&](uint64_t Address, FunctionSource Source) {
    Folded.addTwin(File.fromLinkTime(Address),
                   withCodeAddresses(std::move(Source), File));
  };
  File.forEachUnit([&](DWARFUnit &Unit) { return Symbols.mayBeIn(Unit); },
                   [&](DWARFUnit &Unit) { Symbols.forEachIn(Unit, Add); });
}

uint64_t Profile::Builder::entriesOf(const RecordedFunction &Function) const {
  // A jump back to its own start is a loop.
  uint64_t Entries = Arrivals.lookup(Function.Entry);
  for (const Edge &E : Function.Edges)
    if (E.To == Function.Entry && E.From.hasFixedTargets())
      Entries -= E.Count;
  return Entries;
}

void Profile::Builder::addFunction(const RecordedFunction &Function,
                                   const FunctionSource &Source, double Share) {
  FunctionSamples &Samples =
      Functions.create(SampleContext(profileName(Source.name(), Names)));
  addLineCounts(Function, Source, Share, Samples, Names, Calls);
  Samples.addHeadSamples(std::llround(entriesOf(Function) * Share));
  for (const FunctionSource::Frame &F : Source.Frames)
    noteInstance(F.Name, F.RustName);
}

void Profile::Builder::noteInstance(StringRef Symbol, StringRef DebugName) {
  if (uint64_t Instance = rustInstance(Symbol, DebugName))
    SymbolList.add(
        Names.save(InstanceNote{MD5Hash(stemOf(Symbol)), Instance}.str()));
}

void Profile::Builder::addSymbols(BinaryFile &File, bool ListCold) {
  std::vector<std::pair<CodeAddress, StringRef>> RustSymbols;
  File.forEachSymbol([&](StringRef Name, CodeAddress Begin, uint64_t Size) {
    // A callee without line tables still takes its share of an indirect call.
    if (Arrivals.contains(Begin))
      NameAtEntry.try_emplace(Begin, profileName(Name, Names));
    else if (ListCold && edgesFrom(Edges, Begin, Begin + Size).empty())
      SymbolList.add(FunctionSamples::getCanonicalFnName(Name),
                     /*Copy=*/true);
    if (ListCold && legacyRustLength(Name))
      RustSymbols.emplace_back(Begin, Names.save(Name));
  });
  // In this order, each unit of the debug information is read once.
  sort(RustSymbols);
  for (auto [Begin, Name] : RustSymbols)
    if (DWARFDie Die = File.functionAt(Begin); linkageName(Die) == stemOf(Name))
      noteInstance(Name, Die.getShortName());
}

void Profile::Builder::noteSize(BinaryFile &File, StringRef Path) {
  uint64_t Bytes = 0;
  for (object::SectionRef Section : File.debugObject().sections())
    Bytes += Section.isText() ? Section.getSize() : 0;
  SymbolList.add(SizeNote{sys::path::filename(Path), Bytes}.str(),
                 /*Copy=*/true);
}

void Profile::Builder::noteHomes(BinaryFile &File, StringRef Path) {
  File.forEachSymbol([&](StringRef Name, CodeAddress Begin, uint64_t Size) {
    if (!edgesFrom(Edges, Begin, Begin + Size).empty())
      Homes.push_back(HomeNote{sys::path::filename(Path),
                               profileName(Name, Names).getHashCode()}
                          .str());
  });
}

void Profile::Builder::addStubs(const BinaryFile &File, ArrayRef<Edge> Own) {
  // With lazy binding, a stub's first call goes elsewhere.
  for (const Edge &E : Own)
    if (File.isStub(E.From.Begin) && !File.isStub(E.To))
      WayOutOfStub[E.From.Begin] = &E;
}

/// Counts from timer samples stop at a stub or a GOT slot, but the relocation
/// there still names the callee. That is how the link learns that `free` is
/// hot.
void Profile::Builder::addBoundCalls(const BinaryFile &File,
                                     ArrayRef<Edge> Own) {
  LibraryCalls Library(File);
  for (const Edge &E : Own) {
    bool IsCutShort = E.To ? File.isStub(pastStub(E.To))
                           : E.From.Exit == Transfer::Call ||
                                 E.From.Exit == Transfer::Indirect;
    if (StringRef Name = IsCutShort ? Library.calleeBefore(E.From.end()) : "";
        !Name.empty())
      BoundCallee[E.From.last()] = profileName(Name, Names);
  }
}

CodeAddress Profile::Builder::pastStub(CodeAddress Target) const {
  const Edge *Onward = WayOutOfStub.lookup(Target);
  return Onward ? Onward->To : Target;
}

void Profile::Builder::addFoldedFunctions() {
  Folded.findShares(Calls, Names,
                    [&](CodeAddress Target) { return pastStub(Target); });
  Folded.forEach([&](const RecordedFunction &Function,
                     const FunctionSource &Source, double Share) {
    if (Share > 0)
      addFunction(Function, Source, Share);
    else if (UnseenIsCold)
      SymbolList.add(profileName(Source.name(), Names).stringRef());
  });
}

void Profile::Builder::addCallTargets() {
  for (const OutgoingCall &Call : Calls) {
    auto Add = [&](FunctionId Callee, double Share) {
      if (uint64_t Count = std::llround(Call.Count * Share); Count && Call.Site)
        Call.Site->first->addCalledTargetSamples(
            Call.Site->second.LineOffset, Call.Site->second.Discriminator,
            Callee, Count);
    };
    CodeAddress Target = pastStub(Call.Target);
    auto Twins = Folded.calleesOf(Target, Call.Callee);
    for (auto [Name, Share] : Twins)
      Add(profileName(Name, Names), Share);
    if (!Twins.empty())
      continue;
    if (auto Only = NameAtEntry.find(Target); Only != NameAtEntry.end())
      Add(Only->second, 1);
    else if (auto Bound = BoundCallee.find(Call.From);
             Bound != BoundCallee.end())
      Add(Bound->second, 1);
  }
  // A line ran at least as often as it made calls.
  for (auto &[Hash, Samples] : Functions)
    Samples.updateCallsiteSamples();
}

Profile::Profile(const BinaryTable &Binaries, ArrayRef<Edge> Edges,
                 const SeenValues &Values, bool UnseenIsCold)
    : Built(std::make_unique<Builder>(Binaries, Edges, Values, UnseenIsCold)) {}

Profile::~Profile() = default;

size_t Profile::functionCount() const { return Built->Functions.size(); }

ArrayRef<BinaryCoverage> Profile::coverage() const { return Built->Coverage; }

Error Profile::write(StringRef Path, ProfileFormat Format,
                     const RunNotes &Run) {
  return writeProfile(Path, Format, Built->Functions, Built->SymbolList, Run);
}

Error linktune::writeProfile(StringRef Path, ProfileFormat Format,
                             const SampleProfileMap &Functions,
                             ProfileSymbolList &SymbolList,
                             const RunNotes &Run) {
  uint64_t Samples = 0;
  for (const FunctionSamples &Function : make_second_range(Functions))
    Samples += Function.getTotalSamples();
  for (const std::string &Note : Run.names(Samples))
    SymbolList.add(Note, /*Copy=*/true);
  return writeOutputFD(Path, [&](int FD) -> Error {
    // The binary writer seeks, and takes its stream for a file.
    auto File = std::make_unique<raw_fd_ostream>(FD, /*shouldClose=*/false);
    raw_fd_ostream &Out = *File;
    if (Format == ProfileFormat::Binary && !Out.supportsSeeking())
      return createStringError("only --format text can be written to a pipe");
    std::unique_ptr<raw_ostream> Stream = std::move(File);
    auto Writer = SampleProfileWriter::create(
        Stream, Format == ProfileFormat::Text ? SPF_Text : SPF_Ext_Binary);
    if (!Writer)
      return errorCodeToError(Writer.getError());
    (*Writer)->setProfileSymbolList(&SymbolList);
    Error Result = errorCodeToError((*Writer)->write(Functions));
    return joinErrors(std::move(Result), finishStream(Out));
  });
}
