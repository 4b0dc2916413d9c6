//===- CommandLine.cpp - The plugin's command-line options ----------------===//

#include "lto/CommandLine.h"
#include "lto/host/LLVMOptions.h"
#include "lto/host/LinkFlags.h"
#include "llvm/Support/CommandLine.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

namespace {
enum class Part {
#define PART(FIELD, NAME, EFFECT) FIELD,
#include "lto/plan/Parts.def"
};
} // namespace

static cl::OptionCategory Category("Linktune options");

static cl::opt<std::string>
    ProfileOpt("linktune-profile", cl::cat(Category), cl::value_desc("file"),
               cl::desc("The sample profile, under opt"));

static cl::list<Part> DisableOpt("linktune-disable", cl::cat(Category),
                                 cl::CommaSeparated,
                                 cl::desc("Parts to turn off"),
                                 cl::ValuesClass{
#define PART(FIELD, NAME, EFFECT) clEnumValN(Part::FIELD, NAME, EFFECT),
#include "lto/plan/Parts.def"
                                 });

static cl::opt<bool> AuditOpt(
    "linktune-audit-weights", cl::cat(Category),
    cl::desc("Say in remarks which passes dropped or broke branch weights"));

static cl::opt<unsigned>
    BudgetOpt("linktune-inline-budget", cl::cat(Category),
              cl::value_desc("percent"),
              cl::init(std::lround(Options().InlineBudget * 100)),
              cl::desc("How much inlining hot calls may grow the program"));

static cl::opt<EstimateOptions::Model> ModelOpt(
    "linktune-estimate-model", cl::cat(Category),
    cl::init(EstimateOptions().Kind), cl::desc("How branches are estimated"),
    cl::values(clEnumValN(EstimateOptions::Model::Evidence, "evidence",
                          "From the code and the samples"),
               clEnumValN(EstimateOptions::Model::Uniform, "uniform",
                          "From the shape of the CFG alone, for reference")));

static cl::opt<unsigned>
    LoopWeightOpt("linktune-loop-weight", cl::cat(Category),
                  cl::init(EstimateOptions().LoopWeight),
                  cl::desc("How often a loop repeats in the uniform model"));

static cl::opt<Options::Unprofiled> UnprofiledOpt(
    "linktune-without-profile", cl::cat(Category),
    cl::init(Options().WithoutProfile),
    cl::desc("What a link with no profile takes from the estimate"),
    cl::values(clEnumValN(Options::Unprofiled::Nothing, "nothing",
                          "Nothing: the link is LLVM's own"),
               clEnumValN(Options::Unprofiled::Odds, "odds",
                          "The odds of branches"),
               clEnumValN(Options::Unprofiled::Counts, "counts",
                          "Also counts, which make code hot or cold")));

static cl::opt<bool>
    DetailedOpt("linktune-detailed-properties", cl::cat(Category),
                cl::desc("Count the detailed function properties too"));

static cl::opt<unsigned>
    BigBlockOpt("linktune-big-block-limit", cl::cat(Category),
                cl::init(PropertyOptions().BigBlockLimit),
                cl::desc("A block with more instructions is big"));

static cl::opt<unsigned>
    MediumBlockOpt("linktune-medium-block-limit", cl::cat(Category),
                   cl::init(PropertyOptions().MediumBlockLimit),
                   cl::desc("A block with more instructions is medium"));

static cl::opt<unsigned>
    ManyArgumentsOpt("linktune-many-arguments-limit", cl::cat(Category),
                     cl::init(PropertyOptions().ManyArgumentsLimit),
                     cl::desc("A call with more arguments has many"));

static cl::opt<bool>
    PrintPlanOpt("linktune-print-plan", cl::cat(Category),
                 cl::desc("Print the decisions for the whole program"));

static cl::opt<Options::JobsLink> OneJobOpt(
    "linktune-one-job", cl::cat(Category), cl::Hidden, cl::ValueOptional,
    cl::init(Options::JobsLink::None),
    cl::desc("This process runs one back end of a link that is elsewhere"),
    cl::values(clEnumValN(Options::JobsLink::Unknown, "",
                          "Nothing is known of it"),
               clEnumValN(Options::JobsLink::Ordinary, "ordinary",
                          "It makes an ordinary program")));

Options linktune::parsedOptions() {
  Options O;
  O.ProfilePath = ProfileOpt;
#define PART(FIELD, NAME, EFFECT)                                              \
  O.FIELD = !is_contained(DisableOpt, Part::FIELD);
#include "lto/plan/Parts.def"
  O.AuditWeights = AuditOpt;
  O.PrintPlan = PrintPlanOpt;
  O.OneJob = OneJobOpt;
  O.InlineBudget = BudgetOpt / 100.0;
  stopOnError(readImportRule().moveInto(O.Imports));
  O.Estimation.Kind = ModelOpt;
  O.Estimation.LoopWeight = LoopWeightOpt;
  O.WithoutProfile = UnprofiledOpt;
  O.Properties.Detailed = DetailedOpt;
  O.Properties.BigBlockLimit = BigBlockOpt;
  O.Properties.MediumBlockLimit = MediumBlockOpt;
  O.Properties.ManyArgumentsLimit = ManyArgumentsOpt;
  return O;
}
