//===- Run.cpp - Runs a job through LLVM's LTO library --------------------===//

#include "plugin/Compat.h"
#include "tools/backend/Job.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/LTO/LTOBackend.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/ManagedStatic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;
using backend::Job;

/// Options exist only once their plugins are loaded.
static Error parseOptions(const Job &J, ArrayRef<std::string> Plugins) {
  static codegen::RegisterCodeGenFlags Flags;
  std::string Problem;
  for (const std::string &Plugin : Plugins)
    if (sys::DynamicLibrary::LoadLibraryPermanently(Plugin.c_str(), &Problem))
      return createStringError(Twine(Problem));

  SmallVector<const char *> Argv = {"linktune backend", "-linktune-one-job"};
  for (const std::string &Option : J.LLVMOptions)
    Argv.push_back(Option.c_str());
  if (!cl::ParseCommandLineOptions(Argv.size(), Argv.data(), "", &errs()))
    return createStringError("mend the options given with -mllvm");
  return Error::success();
}

/// Sets what LLD sets for its own back ends.
static void configure(lto::Config &Conf, const Job &J, const Triple &Target) {
  Conf.Options = codegen::InitTargetOptionsFromCodeGenFlags(Target);
  Conf.RelocModel = codegen::getExplicitRelocModel();
  Conf.CPU = codegen::getCPUStr();
  Conf.MAttrs = codegen::getMAttrs();
  Conf.OptLevel = J.OptLevel;
  Conf.CGOptLevel = *CodeGenOpt::getLevel(std::max(J.OptLevel, 2U));
  Conf.PTO.LoopVectorization = Conf.PTO.SLPVectorization = J.OptLevel > 1;
  Conf.SampleProfile = J.SampleProfile;
  Conf.ProfileRemapping = J.Remapping;
  Conf.CSIRProfile = J.CSProfile;
  Conf.RemarksFilename = J.RemarksFile;
  Conf.RemarksFormat = J.RemarksFormat;
  Conf.RemarksPasses = J.RemarksPasses;
  Conf.RemarksWithHotness = J.ShowsHotness || !J.RemarksFile.empty();
  if (J.Dwarf == Job::SplitDwarf::InObject)
    Conf.SplitDwarfFile = J.Output;
  if (J.Dwarf == Job::SplitDwarf::Apart) {
    SmallString<128> File(J.Output);
    sys::path::replace_extension(File, "dwo");
    Conf.SplitDwarfFile = Conf.SplitDwarfOutput = File.str();
  }
}

static void print(const DiagnosticInfo &Info) {
  raw_ostream &OS = Info.getSeverity() == DS_Error     ? WithColor::error()
                    : Info.getSeverity() == DS_Warning ? WithColor::warning()
                    : Info.getSeverity() == DS_Remark  ? WithColor::remark()
                                                       : WithColor::note();
  DiagnosticPrinterRawOStream Printer(OS);
  Info.print(Printer);
  OS << '\n';
}

/// The ThinLTO module of a file, or if it has none, the one for full LTO.
static Expected<std::unique_ptr<Module>>
readModule(const std::string &Path, LLVMContext &Context, bool &IsThin) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  Expected<std::vector<BitcodeModule>> Modules = getBitcodeModuleList(**File);
  if (!Modules)
    return createStringError(toString(Modules.takeError()) +
                             Twine("; compile it with -flto=thin"));
  BitcodeModule *Thin = lto::findThinLTOModule(*Modules);
  IsThin = Thin != nullptr;
  return Thin ? Thin->parseModule(Context) : parseBitcodeFile(**File, Context);
}

/// An empty file stands for a module that the link has nothing to say of.
static Expected<std::unique_ptr<ModuleSummaryIndex>>
readIndex(const std::string &Path) {
  auto Index =
      getModuleSummaryIndexForFile(Path, /*IgnoreEmptyThinLTOIndexFile=*/true);
  if (Index && !*Index)
    return std::make_unique<ModuleSummaryIndex>(/*HaveGVs=*/false);
  return Index;
}

/// An index does not name a profile. But with one, Linktune has the thin link
/// leave out a step that it otherwise takes at any level above -O0.
static bool linkHadProfile(const ModuleSummaryIndex &Index) {
  return Index.withGlobalValueDeadStripping() &&
         !Index.withAttributePropagation();
}

static Error compile(const Job &J, lto::Config &Conf,
                     SmallVectorImpl<char> &Object) {
  lto::LTOLLVMContext Context(Conf);
  std::unique_ptr<Module> M;
  std::unique_ptr<ModuleSummaryIndex> Index;
  bool IsThin = false;
  if (Error E = readModule(J.Input, Context, IsThin).moveInto(M))
    return createFileError(J.Input, std::move(E));
  if (Error E = readIndex(J.Index).moveInto(Index))
    return createFileError(J.Index, std::move(E));
  configure(Conf, J, Triple(M->getTargetTriple()));

  // The link compiled a full LTO module itself, and may have taken nothing from
  // a member of an archive.
  if (!IsThin || Index->skipModuleByDistributedBackend()) {
    auto Empty = std::make_unique<Module>(J.Input, Context);
    Empty->setTargetTriple(M->getTargetTriple());
    Empty->setDataLayout(M->getDataLayout());
    M = std::move(Empty);
  } else if (!Index->modulePaths().empty() &&
             !Index->modulePaths().contains(J.Input)) {
    // Otherwise the module would import from itself, and keep nothing.
    return createStringError("'" + Twine(J.Index) + "' is not for '" + J.Input +
                             "'; name the object just as the link did");
  } else if (J.OptLevel && J.SampleProfile.empty() && linkHadProfile(*Index)) {
    WithColor::warning(errs(), "linktune")
        << "the link that wrote '" << J.Index
        << "' seems to have had a profile, but it is the jobs that apply it; "
           "give each -fprofile-sample-use too\n";
  }

  DenseMap<StringRef, GVSummaryMapTy> Defined;
  Index->collectDefinedGVSummariesPerModule(Defined);
  auto AddStream = [&](unsigned, const Twine &) {
    return std::make_unique<CachedFileStream>(
        std::make_unique<raw_svector_ostream>(Object));
  };
  compat::ImportList<FunctionImporter> Imports;
  lto::initImportList(*M, *Index, Imports.Map);
  // With a task's number, LLVM would add it to the name of the remarks.
  return compat::runThinBackend(Conf, /*Task=*/-1, AddStream, *M, *Index,
                                Imports.Map, Defined[J.Input],
                                /*ModuleMap=*/nullptr);
}

Error backend::run(const Job &J, const std::string &Plugin) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();

  lto::Config Conf;
  Conf.PassPlugins = J.Plugins;
  Conf.PassPlugins.push_back(Plugin);
  if (Error E = parseOptions(J, Conf.PassPlugins))
    return E;
  bool Failed = false;
  Conf.DiagHandler = [&](const DiagnosticInfo &Info) {
    Failed |= Info.getSeverity() == DS_Error;
    print(Info);
  };

  SmallString<0> Object;
  if (Error E = compile(J, Conf, Object))
    return E;
  // The plugin has its last word then, as at the end of a link.
  llvm_shutdown();
  if (Failed)
    return createStringError("'" + Twine(J.Output) + "' was not written");
  return writeToOutput(J.Output, [&](raw_ostream &OS) {
    OS << Object;
    return Error::success();
  });
}
