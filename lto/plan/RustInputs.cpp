//===- RustInputs.cpp - The Rust functions of a link ----------------------===//

#include "lto/plan/RustInputs.h"
#include "lto/plan/InputObjects.h"
#include "plugin/analysis/SourcePlaces.h"
#include "plugin/analysis/counts/Survey.h"
#include "plugin/profile/Rehash.h"
#include "plugin/profile/RustNames.h"
#include "plugin/profile/SampleProfile.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/IRObjectFile.h"

using namespace llvm;
using namespace linktune;

static SmallVector<StringRef> rustSymbolsOf(const InputObject &Input) {
  SmallVector<StringRef> Names;
  if (Input.Bitcode)
    for (const auto &Symbol : Input.Bitcode->TheReader.symbols())
      Names.push_back(Symbol.getName());
  else
    for (object::ELFSymbolRef Symbol : Input.ELF->symbols())
      Names.push_back(expectedToOptional(Symbol.getName()).value_or(""));
  erase_if(Names, [](StringRef Name) { return !isRustName(Name); });
  return Names;
}

/// Whether the link lacks a Rust function that the profile has at the top
/// level, and not only inlined.
static bool missesSymbol(const SampleProfile &Profile,
                         const LinkerCommand &Command) {
  DenseSet<StringRef> Missing;
  for (const SampleProfile::Instance &I : Profile.instances())
    if (StringRef Name = I.Samples->getFunction().stringRef();
        !I.Caller && isRustName(Name))
      Missing.insert(stemOf(Name));
  if (!Missing.empty())
    forEachObject(Command, [&](const InputObject &Input) {
      for (StringRef Name : rustSymbolsOf(Input))
        Missing.erase(stemOf(Name));
      return Error::success();
    });
  return !Missing.empty();
}

namespace {
/// Adds the chains of calls in one function.
class ChainAdder {
public:
  ChainAdder(const Function &F, RustProgram &Program)
      : Program(Program),
        Body(Program.addChain(RustProgram::EmptyChain, profileName(F))) {}

  void add(const Instruction &I) {
    const DILocation *Loc = I.getDebugLoc();
    RustProgram::Chain Outer = Loc ? chainTo(*Loc) : Body;
    const auto *Call = dyn_cast<CallBase>(&I);
    if (const Function *Callee = Call ? Call->getCalledFunction() : nullptr)
      Program.addChain(Outer, profileName(*Callee));
  }

private:
  RustProgram::Chain chainTo(const DILocation &Loc) {
    const DILocation *Site = Loc.getInlinedAt();
    if (!Site)
      return Body;
    const DISubprogram *Source = functionOf(Loc);
    if (auto Found = Known.find({Site, Source}); Found != Known.end())
      return Found->second;
    RustProgram::Chain Added =
        Program.addChain(chainTo(*Site), profileName(*Source));
    return Known[{Site, Source}] = Added;
  }

  RustProgram &Program;
  RustProgram::Chain Body;
  DenseMap<std::pair<const DILocation *, const DISubprogram *>,
           RustProgram::Chain>
      Known;
};
} // namespace

static Error addObject(const InputObject &Input, RustProgram &Program) {
  SmallVector<StringRef> Symbols = rustSymbolsOf(Input);
  if (Input.ELF)
    for (StringRef Name : Symbols)
      Program.addSymbol(Name);
  if (Symbols.empty() || !Input.Bitcode)
    return Error::success();
  for (BitcodeModule Bitcode : Input.Bitcode->Mods) {
    LLVMContext Context;
    Expected<std::unique_ptr<Module>> M = Bitcode.parseModule(Context);
    if (!M)
      return M.takeError();
    Program.addOutline(
        surveyModule(**M, [&](StringRef Name, const DISubprogram *Source) {
          return Program.addFunction(Name, Source ? Source->getName() : "");
        }));
    for (const Function &F : **M) {
      if (F.isDeclaration())
        continue;
      Program.addSymbol(F.getName());
      ChainAdder Chains(F, Program);
      for (const Instruction &I : instructions(F))
        Chains.add(I);
    }
  }
  return Error::success();
}

void linktune::rehashForLink(SampleProfile &Profile,
                             const LinkerCommand &Command) {
  if (!Profile.isPlain() || !missesSymbol(Profile, Command))
    return;
  // The plan reports the inputs that cannot be read.
  RustProgram Program;
  forEachObject(Command, [&](const InputObject &Input) {
    return addObject(Input, Program);
  });
  Program.rehash(Profile);
}
