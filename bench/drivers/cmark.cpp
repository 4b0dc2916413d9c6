//===- cmark.cpp - Converts Markdown to each of cmark's formats -----------===//

#include "Driver.h"

#include <cmark.h>
#include <cstdlib>

/// A task that parses a document and hands its tree to \p Render.
template <typename RenderFn>
static driver::Task convert(int Options, RenderFn Render) {
  return [=](const std::string &Text) {
    cmark_node *Root = cmark_parse_document(Text.data(), Text.size(), Options);
    char *Output = Render(Root, Options);
    driver::noteText(Output);
    std::free(Output);
    cmark_node_free(Root);
  };
}

static auto wrapped(char *(*Render)(cmark_node *, int, int)) {
  return
      [=](cmark_node *Root, int Options) { return Render(Root, Options, 72); };
}

int main(int Argc, char **Argv) {
  return driver::run(
      Argc, Argv,
      {{"html", convert(CMARK_OPT_VALIDATE_UTF8, cmark_render_html)},
       {"xml", convert(CMARK_OPT_SOURCEPOS, cmark_render_xml)},
       {"commonmark",
        convert(CMARK_OPT_DEFAULT, wrapped(cmark_render_commonmark))},
       {"man", convert(CMARK_OPT_SMART, wrapped(cmark_render_man))},
       {"latex", convert(CMARK_OPT_SMART, wrapped(cmark_render_latex))}});
}
