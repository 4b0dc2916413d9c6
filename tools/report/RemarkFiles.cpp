//===- RemarkFiles.cpp - Finds and reads saved remarks --------------------===//

#include "tools/report/RemarkFiles.h"
#include "plugin/remarks/Schema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Remarks/BitstreamRemarkContainer.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"
#include <cstring>
#include <forward_list>
#include <set>

using namespace llvm;
using namespace linktune;
using remarks::Remark;
using schema::PassPrefix;
using NameFilter = function_ref<bool(StringRef)>;
using Visitor = function_ref<bool(const Remark &)>;

bool report::looksLikeRemarks(StringRef Path) {
  // With no format named, the name of a back end's file ends with the dot.
  static const Regex Names(R"((opt|\.thin|\.link)\.(.*\.)?(yaml|bitstream)$|)"
                           R"(\.thin\.[0-9]+\.$)");
  return Names.match(sys::path::filename(Path));
}

Expected<std::vector<std::string>>
report::findRemarkFiles(ArrayRef<std::string> Paths) {
  std::vector<std::string> Files;
  for (const std::string &Path : Paths) {
    sys::fs::file_status Status;
    std::error_code EC = sys::fs::status(Path, Status);
    if (!EC && !sys::fs::is_directory(Status))
      Files.push_back(Path);
    else if (!EC)
      for (sys::fs::recursive_directory_iterator It(Path, EC, false), End;
           !EC && It != End; It.increment(EC))
        if (looksLikeRemarks(It->path()) && !sys::fs::is_directory(It->path()))
          Files.push_back(It->path());
    if (EC)
      return createFileError(Path, EC);
  }
  sort(Files);
  std::set<sys::fs::UniqueID> Seen;
  erase_if(Files, [&](const std::string &File) {
    sys::fs::UniqueID ID;
    return !sys::fs::getUniqueID(File, ID) && !Seen.insert(ID).second;
  });
  return Files;
}

namespace {

/// One remark in a YAML file.
class Document {
public:
  explicit Document(StringRef Text) : Text(Text) {}

  /// Leaves Parsed null if the text is damaged.
  void parse();

  std::unique_ptr<Remark> Parsed;

private:
  void unquote(StringRef &Value);

  StringRef Text;
  std::forward_list<std::string> Strings;
};

} // namespace

void Document::unquote(StringRef &Value) {
  // A multi-line string was stored in the parser, which has been destroyed.
  if (Value.begin() <= Text.begin() || Value.end() >= Text.end()) {
    Value = "";
    return;
  }
  bool InSingle = Value.begin()[-1] == '\'';
  if (InSingle ? !Value.contains('\'') : !Value.starts_with("\""))
    return;
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Quoted({Value.begin() - InSingle, Value.size() + 2 * InSingle},
                      Sources);
  SmallString<128> Storage;
  if (auto *Node =
          dyn_cast_or_null<yaml::ScalarNode>(Quoted.begin()->getRoot()))
    Value = Strings.emplace_front(Node->getValue(Storage));
}

/// Every remark ends with a line of three dots.
static bool isComplete(StringRef Text) {
  return Text.rtrim().ends_with("\n...");
}

/// Removes the message text between a remark's keys, and the keys' locations.
/// They take half the parser's time, and the report does not use them.
static std::string withoutProse(StringRef Text) {
  std::string Kept;
  Kept.reserve(Text.size());
  bool Keep = true;
  while (!Text.empty()) {
    auto [Line, Rest] = Text.split('\n');
    // A deeper line continues the one before it.
    if (!Line.starts_with("     "))
      Keep = !Line.starts_with("  - String:") &&
             !Line.starts_with("    DebugLoc:");
    if (Keep)
      Kept.append(Line.data(), Line.size()).push_back('\n');
    Text = Rest;
  }
  return Kept;
}

/// Cuts the hotness out of \p Text, as LLVM's parser reads it in 32 bits. One
/// that is not a plain number is left to that parser.
static std::optional<uint64_t> takeHotness(std::string &Text) {
  constexpr StringLiteral Key = "\nHotness:";
  size_t Start = Text.find(Key);
  if (Start == std::string::npos)
    return std::nullopt;
  StringRef Value =
      StringRef(Text).substr(Start + Key.size()).split('\n').first;
  uint64_t Hotness = 0;
  if (Value.trim().getAsInteger(10, Hotness))
    return std::nullopt;
  Text.erase(Start, Key.size() + Value.size());
  return Hotness;
}

/// An error of syntax leaves a null node, and does not always fail the stream.
static bool isWhole(yaml::Node *Node, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (!Node || Depth > MaxDepth)
    return false;
  if (auto *Map = dyn_cast<yaml::MappingNode>(Node))
    for (yaml::KeyValueNode &Pair : *Map)
      if (!isWhole(Pair.getKey(), Depth + 1) ||
          !isWhole(Pair.getValue(), Depth + 1))
        return false;
  if (auto *List = dyn_cast<yaml::SequenceNode>(Node))
    for (yaml::Node &Item : *List)
      if (!isWhole(&Item, Depth + 1))
        return false;
  return true;
}

/// LLVM's remark parser casts nodes that may be null. Whether that crashes
/// depends on the compiler that built LLVM.
static bool isSafeToParse(StringRef Text) {
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Text, Sources);
  return isWhole(Stream.begin()->getRoot()) && !Stream.failed();
}

void Document::parse() {
  if (!isComplete(Text))
    return;
  std::string Kept = withoutProse(Text.rtrim().drop_back(3));
  std::optional<uint64_t> Hotness = takeHotness(Kept);
  Text = Strings.emplace_front(std::move(Kept));
  if (!isSafeToParse(Text))
    return;
  auto Parser = cantFail(createRemarkParser(remarks::Format::YAML, Text));
  Parsed = expectedToOptional(Parser->next()).value_or(nullptr);
  if (!Parsed)
    return;
  if (Hotness)
    Parsed->Hotness = Hotness;
  unquote(Parsed->FunctionName);
  if (Parsed->Loc)
    unquote(Parsed->Loc->SourceFilePath);
  for (remarks::Argument &Arg : Parsed->Args)
    unquote(Arg.Val);
}

/// Whether the first lines of \p Text show that the remark can be skipped.
static bool isUnwanted(StringRef Text, NameFilter Wanted) {
  auto [Pass, Rest] = Text.split('\n').second.split('\n');
  StringRef Name = Rest.split('\n').first;
  return Pass.consume_front("Pass:") && Name.consume_front("Name:") &&
         isComplete(Text) &&
         !(Pass.trim(" '\"").starts_with(PassPrefix) &&
           Wanted(Name.trim(" '\"\r")));
}

static size_t endOfDocument(StringRef Text) {
  // Several times as fast as StringRef::find().
  constexpr StringLiteral Next = "\n--- !";
  const void *At = memmem(Text.data(), Text.size(), Next.data(), Next.size());
  return At ? static_cast<const char *>(At) - Text.data() + 1 : Text.size();
}

static Error readYAML(MemoryBuffer &File, NameFilter Wanted, Visitor Visit) {
  constexpr size_t BatchSize = 16384;
  StringRef Rest = File.getBuffer();
  Rest.consume_front("\xEF\xBB\xBF");
  Rest = Rest.trim();
  if (!Rest.empty() && !Rest.starts_with("--- !") &&
      endOfDocument(Rest) == Rest.size())
    return createStringError("it is not a file of remarks");

  size_t Damaged = 0;
  while (!Rest.empty()) {
    std::vector<Document> Batch;
    while (!Rest.empty() && Batch.size() < BatchSize) {
      size_t End = endOfDocument(Rest);
      if (!isUnwanted(Rest.take_front(End), Wanted))
        Batch.emplace_back(Rest.take_front(End));
      Rest = Rest.drop_front(End);
    }
    parallelForEach(Batch, [](Document &D) { D.parse(); });
    for (const Document &D : Batch)
      Damaged += !D.Parsed || !Visit(*D.Parsed);
    File.dontNeedIfMmap();
  }
  if (Damaged)
    return createStringError(utostr(Damaged) +
                             (Damaged == 1 ? " remark is" : " remarks are") +
                             " damaged or cut short");
  return Error::success();
}

static Error readBitstream(StringRef Bytes, Visitor Visit) {
  auto Parser = createRemarkParser(remarks::Format::Bitstream, Bytes);
  if (!Parser)
    return Parser.takeError();
  for (;;) {
    Expected<std::unique_ptr<Remark>> Next = (*Parser)->next();
    if (!Next)
      return handleErrors(Next.takeError(), [](remarks::EndOfFileError &) {});
    if (!Visit(**Next))
      return createStringError("a remark is damaged");
  }
}

Error report::readRemarks(StringRef Path, NameFilter Wanted, Visitor Visit) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return errorCodeToError(File.getError());
  auto VisitIfWanted = [&](const Remark &R) {
    return !R.PassName.starts_with(PassPrefix) || !Wanted(R.RemarkName) ||
           Visit(R);
  };
  if ((*File)->getBuffer().starts_with(remarks::ContainerMagic))
    return readBitstream((*File)->getBuffer(), VisitIfWanted);
  return readYAML(**File, Wanted, VisitIfWanted);
}
