//===- Options.cpp - The plugin's command-line options --------------------===//

#include "lto/Options.h"
#include "lto/CacheGuard.h"
#include "lto/FindLinkage.h"
#include "lto/Link.h"
#include "llvm/Support/CommandLine.h"
#include <cmath>

using namespace llvm;
using namespace linktune;

namespace {
enum class Part {
  Summary,
  Rematch,
  Estimate,
  Inline,
  Weights,
  Library,
  Dispatch,
  Truncate,
  Align
};
} // namespace

static cl::OptionCategory Category("Linktune options");

static cl::opt<std::string>
    ProfileOpt("linktune-profile", cl::cat(Category), cl::value_desc("file"),
               cl::desc("The sample profile, under opt"));

static cl::list<Part> DisableOpt(
    "linktune-disable", cl::cat(Category), cl::CommaSeparated,
    cl::desc("Parts to turn off"),
    cl::callback([](const Part &) { Link::get().planImports(); }),
    cl::values(clEnumValN(Part::Summary, "summary",
                          "Keep the summary that a module was compiled with"),
               clEnumValN(Part::Rematch, "rematch",
                          "Apply samples only by their own names and lines"),
               clEnumValN(Part::Estimate, "estimate",
                          "Estimate nothing that the samples missed"),
               clEnumValN(Part::Inline, "inline",
                          "Leave inlining, promotion and imports to LLVM"),
               clEnumValN(Part::Weights, "weights",
                          "Let passes drop or break branch weights"),
               clEnumValN(Part::Library, "library",
                          "Leave hot calls of the runtime as they are"),
               clEnumValN(Part::Dispatch, "dispatch",
                          "Leave the switches of interpreters as they are"),
               clEnumValN(Part::Truncate, "truncate",
                          "Leave conversions of long doubles as they are"),
               clEnumValN(Part::Align, "align",
                          "Align hot code no more than LLVM does")));

static cl::opt<bool> AuditOpt(
    "linktune-audit-weights", cl::cat(Category),
    cl::desc("Say in remarks which passes dropped or broke branch weights"));

static cl::opt<unsigned> BudgetOpt(
    "linktune-inline-budget", cl::cat(Category), cl::value_desc("percent"),
    cl::init(std::lround(Options().InlineBudget * 100)),
    cl::desc("How much inlining hot calls may grow the program"),
    cl::callback([](const unsigned &) { Link::get().planImports(); }));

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

namespace {
/// A callback would be given only a copy of the value.
struct BuildIDParser : cl::parser<std::string> {
  using parser::parser;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  bool parse(cl::Option &, StringRef, StringRef ID, std::string &) {
    guardCache({const_cast<char *>(ID.data()), ID.size()});
    return false;
  }
};

enum class JobsLink { Unknown, Ordinary };
} // namespace

static cl::opt<std::string, false, BuildIDParser> BuildIDOpt(
    "linktune-build-id", cl::cat(Category), cl::Hidden,
    cl::desc(
        "The plugin's build ID, which brings it into ThinLTO's cache key"));

static cl::opt<JobsLink> OneJobOpt(
    "linktune-one-job", cl::cat(Category), cl::Hidden, cl::ValueOptional,
    cl::desc("This process runs one back end of a link that is elsewhere"),
    cl::values(clEnumValN(JobsLink::Unknown, "", "Nothing is known of it"),
               clEnumValN(JobsLink::Ordinary, "ordinary",
                          "It makes an ordinary program")),
    cl::callback([](const JobsLink &Kind) {
      Link::get().findings().update([](Findings &F) { F.OneJob = true; });
      Link::get().assume(Kind == JobsLink::Ordinary ? assumeOrdinary()
                                                    : Linkage());
    }));

bool linktune::runsOneJob() { return OneJobOpt.getNumOccurrences() != 0; }

Options Options::fromCommandLine() {
  Options O;
  O.ProfilePath = ProfileOpt;
  O.Summary = !is_contained(DisableOpt, Part::Summary);
  O.Rematch = !is_contained(DisableOpt, Part::Rematch);
  O.Estimate = !is_contained(DisableOpt, Part::Estimate);
  O.Inline = !is_contained(DisableOpt, Part::Inline);
  O.Weights = !is_contained(DisableOpt, Part::Weights);
  O.Library = !is_contained(DisableOpt, Part::Library);
  O.Dispatch = !is_contained(DisableOpt, Part::Dispatch);
  O.Truncate = !is_contained(DisableOpt, Part::Truncate);
  O.Align = !is_contained(DisableOpt, Part::Align);
  O.AuditWeights = AuditOpt;
  O.InlineBudget = BudgetOpt / 100.0;
  O.Estimation.Kind = ModelOpt;
  O.Estimation.LoopWeight = LoopWeightOpt;
  O.WithoutProfile = UnprofiledOpt;
  O.Properties.Detailed = DetailedOpt;
  O.Properties.BigBlockLimit = BigBlockOpt;
  O.Properties.MediumBlockLimit = MediumBlockOpt;
  O.Properties.ManyArgumentsLimit = ManyArgumentsOpt;
  return O;
}
