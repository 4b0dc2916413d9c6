//===- HTML.cpp - A report as one page ------------------------------------===//
//
// The page is a fixed template into which the report's JSON is inserted, and
// its script draws everything. Names and source text from the user's program
// therefore reach the page only as data, never as markup.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Formats.h"
#include "tools/report/page/Excerpts.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace linktune;

/// With more, the page would be slow to open.
static constexpr size_t CallsInPage = 5000;

/// page.html, with page.css and the scripts put in by the build.
static constexpr char Page[] =
#include "Page.inc"
    ;

void report::writeHTML(const Report &R, raw_ostream &OS) {
  StringRef Rest = Page;
  auto Fill = [&](StringRef Slot, function_ref<void(raw_ostream &)> Write) {
    std::string Data;
    raw_string_ostream DataStream(Data);
    Write(DataStream);
    auto [Before, After] = Rest.split(Slot);
    OS << Before;
    // Only a '<' can end a script, and in JSON that is always inside a string.
    for (char C : Data)
      C == '<' ? OS << "\\u003c" : OS << C;
    Rest = After;
  };
  Fill("{{report}}", [&](raw_ostream &Data) {
    writeJSON(R, Data, CallsInPage, FunctionsInPage);
  });
  Fill("{{excerpts}}",
       [&](raw_ostream &Data) { writeExcerpts(R, CallsInPage, Data); });
  OS << Rest;
}
