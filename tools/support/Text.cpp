//===- Text.cpp - Helpers for the text of messages ------------------------===//

#include "tools/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace linktune;

std::string linktune::counted(uint64_t Number, StringRef Noun) {
  return formatv("{0:N} {1}{2}", Number, Noun, Number == 1 ? "" : "s");
}

std::string linktune::llvmTool(StringRef Name) {
  return (Name + "-" + Twine(LLVM_VERSION_MAJOR)).str();
}

std::string linktune::printable(StringRef Text) {
  std::string Safe;
  for (char C : json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text)) {
    // U+0080 to U+009F are controls too: U+009B is the same as ESC [.
    if (StringRef(Safe).ends_with("\xC2") && uint8_t(C) < 0xA0)
      Safe.back() = '?';
    else
      Safe += C == '\t' ? ' ' : isASCII(C) && !isPrint(C) ? '?' : C;
  }
  return Safe;
}
