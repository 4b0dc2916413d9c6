//===- LinkInputs.cpp - The functions in a link's ThinLTO objects ---------===//

#include "lto/LinkInputs.h"
#include "plugin/profile/Names.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace linktune;

static bool hasVirtualCalls(const FunctionSummary &F) {
  return !F.type_test_assume_vcalls().empty() ||
         !F.type_test_assume_const_vcalls().empty() ||
         !F.type_checked_load_vcalls().empty() ||
         !F.type_checked_load_const_vcalls().empty();
}

static void addModule(const ModuleSummaryIndex &Index, LinkInputs &Inputs) {
  LinkInputs::Module &Module = Inputs.Modules.emplace_back();
  for (const auto &Entry : Index) {
    ValueInfo Value = Index.getValueInfo(Entry);
    if (Value.getSummaryList().empty())
      continue;
    const GlobalValueSummary &Own = *Value.getSummaryList().front();
    const auto *Body = dyn_cast<FunctionSummary>(Own.getBaseObject());
    if (!Body || GlobalValue::isAvailableExternallyLinkage(Own.linkage()))
      continue;

    StringRef Symbol = Value.name(), Name = plainName(Symbol);
    Module.Defined.insert(Name);
    if (Symbol != Name)
      Inputs.Renamed[Name].emplace_back(Symbol);
    bool IsUnique = GlobalValue::isExternalLinkage(Own.linkage()) ||
                    !fileTagOf(Symbol).empty();
    if (IsUnique && (Module.Landmark.empty() || Symbol < Module.Landmark))
      Module.Landmark = Symbol;

    const auto *Alias = dyn_cast<AliasSummary>(&Own);
    LinkInputs::Function F = {
        Body->instCount(),
        bool(Body->fflags().AlwaysInline),
        GlobalValue::isLocalLinkage(Own.linkage()),
        plainName((Alias ? Alias->getAliaseeVI() : Value).name()).str(),
        {},
        unsigned(Inputs.Modules.size() - 1)};
    for (const auto &[Callee, Info] : Body->calls())
      F.Callees.emplace_back(plainName(Callee.name()));
    Inputs.Functions.try_emplace(Name, std::move(F));
    Inputs.MayDevirtualise |= hasVirtualCalls(*Body);
  }
}

static bool choosesVersions(MemoryBufferRef File) {
  auto Table = expectedToOptional(object::readIRSymtab(File));
  return Table && any_of(Table->TheReader.symbols(), [](const auto &Symbol) {
           return Symbol.isUndefined() && Symbol.getName().contains('@');
         });
}

static void addBitcode(MemoryBufferRef File, LinkInputs &Inputs) {
  if (identify_magic(File.getBuffer()) != file_magic::bitcode)
    return;
  auto Modules = expectedToOptional(getBitcodeModuleList(File));
  for (BitcodeModule &Module : Modules.value_or(std::vector<BitcodeModule>()))
    if (auto Info = expectedToOptional(Module.getLTOInfo());
        Info && Info->IsThinLTO)
      if (auto Index = expectedToOptional(Module.getSummary())) {
        addModule(**Index, Inputs);
        Inputs.Modules.back().ChoosesVersions = choosesVersions(File);
      }
}

LinkInputs LinkInputs::read(ArrayRef<std::string> Paths) {
  LinkInputs Inputs;
  StringSet<> Seen;
  for (const std::string &Path : Paths) {
    // A pipe could be read only once, and that is for the linker.
    if (!Seen.insert(Path).second || !sys::fs::is_regular_file(Path))
      continue;
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
    if (!File)
      continue;
    auto Archive = expectedToOptional(object::Archive::create(**File));
    if (!Archive) {
      addBitcode(**File, Inputs);
      continue;
    }
    Error Failure = Error::success();
    for (const object::Archive::Child &Child : (*Archive)->children(Failure))
      if (auto Member = expectedToOptional(Child.getMemoryBufferRef()))
        addBitcode(*Member, Inputs);
    consumeError(std::move(Failure));
  }
  return Inputs;
}
