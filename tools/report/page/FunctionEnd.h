//===- FunctionEnd.h - Where a function's source ends -----------*- C++ -*-===//

#ifndef LINKTUNE_TOOLS_REPORT_PAGE_FUNCTIONEND_H
#define LINKTUNE_TOOLS_REPORT_PAGE_FUNCTIONEND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace linktune::report {

struct SourceToken {
  enum TokenKind : uint8_t { Code, If, Else, EndIf } Kind;
  /// For an If or an Else, whether its condition is a plain 0.
  bool IsDead;
  bool StartsLine;
  /// Indent is that of the token's line, in columns.
  unsigned Line, Indent;
  llvm::StringRef Text;
};

/// Splits C or C++, whose lines end in '\n', into tokens. It leaves out
/// comments and all directives but the conditional ones.
std::vector<SourceToken> tokenize(llvm::StringRef Text);

/// The last line of the function that is declared on \p FirstLine, and is known
/// to have code on \p LastCodeLine. It is never less than that.
unsigned findFunctionEnd(llvm::ArrayRef<SourceToken> Tokens, unsigned FirstLine,
                         unsigned LastCodeLine);

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_PAGE_FUNCTIONEND_H
