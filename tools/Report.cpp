//===- Report.cpp - linktune report ---------------------------------------===//
//
// Turns the remarks of a link into an account of what it did with the hot code.
//
//===----------------------------------------------------------------------===//

#include "tools/Command.h"
#include "tools/report/Formats.h"
#include "tools/report/RemarkFiles.h"
#include "tools/support/Output.h"
#include "tools/support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace linktune;

static Expected<int> runReport();
static Command ReportCommand("report", "Say what a link did with the hot code",
                             runReport);

namespace {
enum class Format { HTML, Text, JSON };
} // namespace

static cl::opt<Format> GivenFormat(
    "format", cl::sub(ReportCommand),
    cl::desc("The default follows the ending of -o, and is otherwise text"),
    cl::values(clEnumValN(Format::HTML, "html", "One page that works offline"),
               clEnumValN(Format::Text, "text", "For the terminal"),
               clEnumValN(Format::JSON, "json", "For scripts")));
static cl::opt<std::string>
    Output("o", cl::sub(ReportCommand), cl::init("-"), cl::value_desc("FILE"),
           cl::desc("Write here, not to standard output"));
static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::sub(ReportCommand),
                                    cl::desc("DIR-OR-FILE..."));

static Format chooseFormat() {
  if (GivenFormat.getNumOccurrences())
    return GivenFormat;
  std::string Ending = sys::path::extension(Output).lower();
  if (Ending == ".html" || Ending == ".htm")
    return Format::HTML;
  return Ending == ".json" ? Format::JSON : Format::Text;
}

static Expected<int> runReport() {
  // Do not overwrite remarks, as `linktune report -o remarks/*` would.
  if (report::looksLikeRemarks(Output) || any_of(Inputs, [](StringRef Input) {
        return sys::fs::equivalent(Input, Output);
      }))
    return createStringError("-o names a file of remarks, '" + Output +
                             "'; give the report a name of its own");
  auto Built = report::buildReport(Inputs);
  if (!Built)
    return Built.takeError();
  report::Report &R = **Built;
  Format Chosen = chooseFormat();
  if (Chosen != Format::JSON)
    loadSources(R, Chosen == Format::HTML ? report::FunctionsInPage
                                          : report::FunctionsInText);
  for (StringRef Problem : R.Problems)
    WithColor::warning(errs(), "linktune") << printable(Problem) << '\n';

  if (Error E = writeOutput(Output, [&](raw_ostream &OS) {
        if (Chosen == Format::HTML)
          writeHTML(R, OS);
        else if (Chosen == Format::JSON)
          writeJSON(R, OS);
        else
          writeText(R, OS);
      }))
    return E;
  return 0;
}
