//===- LinkInputs.cpp - The functions in a link's ThinLTO objects ---------===//

#include "lto/plan/LinkInputs.h"
#include "lto/plan/InputObjects.h"
#include "plugin/profile/Names.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/Object/IRObjectFile.h"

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
    if (StringRef Constant = Value.name(); Constant.consume_back(CarrierSuffix))
      Inputs.Carried.insert(Constant);
    if (!Body || GlobalValue::isAvailableExternallyLinkage(Own.linkage()))
      continue;

    StringRef Symbol = Value.name(), Name = plainName(Symbol);
    Module.Defined.insert(Name);
    if (Symbol != Name)
      Inputs.Renamed[Name].emplace_back(Symbol);
    const auto *Alias = dyn_cast<AliasSummary>(&Own);
    LinkInputs::Function F = {
        Body->instCount(),
        bool(Body->fflags().AlwaysInline),
        bool(Body->fflags().NoInline),
        GlobalValue::isLocalLinkage(Own.linkage()),
        plainName((Alias ? Alias->getAliaseeVI() : Value).name()).str(),
        {},
        unsigned(Inputs.Modules.size() - 1)};
    for (const auto &[Callee, Info] : Body->calls())
      F.Callees.emplace_back(plainName(Callee.name()));
    for (ValueInfo Reference : Body->refs())
      if (Reference.getSummaryList().empty())
        Module.Referred.insert(Reference.name());
    Inputs.Functions.try_emplace(Name, std::move(F));
    Inputs.MayDevirtualise |= hasVirtualCalls(*Body);
  }
}

/// Returns the symbols that \p Index defines.
static auto addSymbols(const ModuleSummaryIndex &Index, LinkInputs &Inputs) {
  std::vector<std::pair<StringRef, bool>> Defined;
  for (const auto &Entry : Index) {
    ValueInfo Value = Index.getValueInfo(Entry);
    auto &[Name, Seen] =
        *Inputs.Symbols
             .try_emplace(Value.name(), LinkInputs::Symbol{Value.getGUID()})
             .first;
    Seen.IsAmbiguous |= Seen.GUID != Value.getGUID();
    for (const auto &Summary : Value.getSummaryList()) {
      ++Seen.Definitions;
      Defined.emplace_back(Name,
                           GlobalValue::isExternalLinkage(Summary->linkage()));
    }
  }
  return Defined;
}

StringRef LinkInputs::landmarkOf(const Module &M) const {
  StringRef Shared;
  for (auto [Name, IsStrong] : M.Symbols) {
    const Symbol &Seen = Symbols.at(Name);
    if (Name.empty() || Seen.IsAmbiguous)
      continue;
    if (Seen.Definitions == 1)
      return Name;
    // As a fallback, take a strong symbol. Its other definitions may be in
    // archive members that are never extracted.
    if (IsStrong)
      Shared = Name;
  }
  return Shared;
}

static bool choosesVersions(const object::IRSymtabFile &File) {
  return any_of(File.TheReader.symbols(), [](const auto &Symbol) {
    return Symbol.isUndefined() && Symbol.getName().contains('@');
  });
}

Error LinkInputs::add(const InputObject &Input) {
  if (!Input.Bitcode)
    return Error::success();
  for (BitcodeModule Part : Input.Bitcode->Mods) {
    Expected<BitcodeLTOInfo> Info = Part.getLTOInfo();
    if (!Info)
      return Info.takeError();
    if (!Info->HasSummary)
      continue;
    Expected<std::unique_ptr<ModuleSummaryIndex>> Index = Part.getSummary();
    if (!Index)
      return Index.takeError();
    auto Defined = addSymbols(**Index, *this);
    if (!Info->IsThinLTO)
      continue;
    addModule(**Index, *this);
    Modules.back().Symbols = std::move(Defined);
    Modules.back().Name = Input.Name;
    Modules.back().ChoosesVersions = choosesVersions(*Input.Bitcode);
  }
  return Error::success();
}
