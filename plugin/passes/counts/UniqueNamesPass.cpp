//===- UniqueNamesPass.cpp - Tells static functions apart -----------------===//

#include "plugin/passes/counts/UniqueNamesPass.h"
#include "plugin/profile/Names.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace linktune;

#define DEBUG_TYPE "linktune-unique-names"

ALWAYS_ENABLED_STATISTIC(NumTagged, "Number of static functions tagged");

/// The arguments of this process, or none if the system does not show them.
static SmallVector<const char *> compilerArguments(BumpPtrAllocator &Memory) {
  SmallVector<const char *> All;
  auto Line = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!Line)
    return All;
  for (StringRef Word : split((*Line)->getBuffer(), '\0')) {
    SmallVector<const char *> Args = {StringSaver(Memory).save(Word).data()};
    // Expand only regular response files, since Clang has already drained any
    // pipe. Ignore errors, which Clang has already reported.
    if (Word.consume_front("@") && sys::fs::is_regular_file(Word))
      consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                       .expandResponseFiles(Args));
    All.append(Args);
  }
  return All;
}

static SmallString<128> withoutDots(StringRef Path) {
  SmallString<128> Result(Path);
  sys::path::remove_dots(Result);
  return Result;
}

/// The path that Clang would hash: that of the source, after applying the
/// longest matching macro prefix map. The IR shows only the effect of the debug
/// prefix maps. -ffile-prefix-map sets both kinds, so if the arguments show no
/// map, the path in the debug information is used.
static std::string pathToHash(const Module &M, const DICompileUnit &Unit) {
  StringRef Path = M.getSourceFileName();
  BumpPtrAllocator Memory;
  std::optional<std::pair<StringRef, StringRef>> Longest;
  bool HasDebugMap = false;
  for (StringRef Arg : compilerArguments(Memory)) {
    auto [Option, Value] = Arg.split('=');
    auto Map = Value.split('=');
    if (!Path.starts_with(Map.first))
      continue;
    HasDebugMap |= Option == "-fdebug-prefix-map";
    if ((Option == "-ffile-prefix-map" || Option == "-fmacro-prefix-map") &&
        (!Longest || Map.first.size() > Longest->first.size()))
      Longest = Map;
  }
  if (Longest)
    return (Longest->second + Path.substr(Longest->first.size())).str();
  bool IsMapped = !HasDebugMap && Path != "-" &&
                  withoutDots(Unit.getFilename()) != withoutDots(Path);
  return (IsMapped ? Unit.getFilename() : Path).str();
}

namespace {

/// The symbols that a module's assembly may refer to.
class NamedInAssembly {
public:
  explicit NamedInAssembly(const Module &M);

  bool contains(const Function &F) const;

private:
  void addText(StringRef Text);

  StringSet<> Words;
  SmallPtrSet<const Value *, 8> Values;
  bool ComposesNames = false;
};

} // namespace

NamedInAssembly::NamedInAssembly(const Module &M) {
  SmallVector<GlobalValue *> Used;
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/false);
  collectUsedGlobalVariables(M, Used, /*CompilerUsed=*/true);
  Values.insert(Used.begin(), Used.end());

  addText(M.getModuleInlineAsm());
  // Matches assembly that builds a name by pasting an operand, or a choice of
  // dialect, to a word or to another operand.
  Regex Pasted(R"([[:alnum:]_.}]\$[^$]|\$(\{[^}]*\}|[0-9]+|\))[[:alpha:]_.$]|)"
               R"(\$(\{[^}]*\}|\))[0-9])");
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || !Call->isInlineAsm())
        continue;
      for (const Value *Operand : Call->args())
        Values.insert(Operand->stripPointerCasts());
      const auto *Asm = cast<InlineAsm>(Call->getCalledOperand());
      if (!Values.insert(Asm).second)
        continue;
      addText(Asm->getAsmString());
      ComposesNames |= Pasted.match(Asm->getAsmString());
    }
  }
}

static bool isInWord(char C) { return isAlnum(C) || C == '_'; }

bool NamedInAssembly::contains(const Function &F) const {
  // A name with a dot, a dollar or a non-ASCII letter is split into several
  // words, so look for the first.
  StringRef First = F.getName().drop_until(isInWord).take_while(isInWord);
  return ComposesNames || Values.contains(&F) || First.empty() ||
         Words.contains(First);
}

void NamedInAssembly::addText(StringRef Text) {
  for (StringRef Directive : {".macro", ".irp", ".include", "\\"})
    ComposesNames |= Text.contains_insensitive(Directive);
  while (!(Text = Text.drop_until(isInWord)).empty()) {
    StringRef Word = Text.take_while(isInWord);
    Words.insert(Word);
    Text = Text.drop_front(Word.size());
  }
}

/// Whether \p F is a static function of the source, or a version or a part of
/// one, and has no tag yet.
static bool needsTag(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  if (!F.hasInternalLinkage() || !fileTagOf(F.getName()).empty() ||
      (Source && !fileTagOf(Source->getLinkageName()).empty()))
    return false;
  StringRef Stem = stemOf(F.getName());
  const GlobalValue *Whole = F.getParent()->getNamedValue(Stem);
  if (Whole && !Whole->hasLocalLinkage())
    return false;
  // Thunks and the helpers of variables are the compiler's own.
  if (Stem.starts_with("_Z"))
    return !Stem.starts_with("_ZT") && !Stem.starts_with("_ZG");
  if (const auto *Parent = dyn_cast_or_null<Function>(Whole))
    Source = Parent->getSubprogram();
  // Objective-C's methods and Clang's blocks are named after what holds them.
  return Source && !Source->isArtificial() && !Stem.contains('[') &&
         !Stem.contains("_block_invoke");
}

/// Whether the source gave \p F its symbol in an assembler label.
static bool hasLabel(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  return Source && !Source->isArtificial() && !F.getName().starts_with("_Z") &&
         stemOf(F.getName()) != stemOf(Source->getName());
}

/// Whether a call that the compiler makes up may bind to \p F, as one to memcpy
/// or __udivti3 does in a program without a C library.
static bool mayServeCompiler(const Function &F, const TargetLibraryInfo &TLI) {
  LibFunc Known;
  return F.getName().starts_with("__") || TLI.getLibFunc(F.getName(), Known);
}

PreservedAnalyses UniqueNamesPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto Units = M.debug_compile_units();
  if (Units.empty() || !Units.begin()->getDebugInfoForProfiling())
    return PreservedAnalyses::all();
  SmallVector<Function *> Statics;
  StringSet<> Overloaded;
  for (Function &F : M) {
    if (needsTag(F))
      Statics.push_back(&F);
    std::string AsTagged = (stemOf(F.getName()) + ".__uniq.").str();
    if (auto Static = StaticName::parse(AsTagged);
        Static && Static->isMangled())
      Overloaded.insert(Static->Identifier);
  }
  if (Statics.empty())
    return PreservedAnalyses::all();

  NumTagged += Statics.size();
  std::string Tag =
      getUniqueInternalLinkagePostfix(pathToHash(M, **Units.begin()));
  NamedInAssembly Assembly(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *F : Statics) {
    StringRef Symbol = GlobalValue::dropLLVMManglingEscape(F->getName());
    StringRef Stem = stemOf(Symbol);
    // The C spelling would also match the function's `overloadable` siblings.
    bool KeepsStem = Stem.starts_with("_Z") || Overloaded.contains(Stem);
    std::string Name = (KeepsStem ? Stem.str() : cSpellingOf(Stem)) + Tag +
                       Symbol.substr(Stem.size()).str();
    if (DISubprogram *Source = F->getSubprogram())
      Source->replaceLinkageName(MDString::get(M.getContext(), Name));
    if (!Assembly.contains(*F) && !hasLabel(*F) && !F->hasComdat() &&
        !mayServeCompiler(*F, FAM.getResult<TargetLibraryAnalysis>(*F)))
      F->setName(Name);
    // Without this, LLVM's sample loader would strip the tag.
    F->addFnAttr("sample-profile-suffix-elision-policy", "selected");
  }
  return PreservedAnalyses::none();
}
