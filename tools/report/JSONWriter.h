//===- JSONWriter.h - Text and names in JSON --------------------*- C++ -*-===//
//
// Wraps LLVM's JSON stream with helpers for text that may not be UTF-8, and for
// function names.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_REPORT_JSONWRITER_H
#define LINKTUNE_TOOLS_REPORT_JSONWRITER_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/JSON.h"

namespace linktune::report {

class JSONWriter {
public:
  explicit JSONWriter(llvm::raw_ostream &OS) : J(OS) {}

  /// Names, paths and source lines need not be UTF-8, but JSON must be.
  static llvm::json::Value text(llvm::StringRef Text) {
    return llvm::json::isUTF8(Text) ? llvm::json::Value(Text)
                                    : llvm::json::fixUTF8(Text);
  }
  void attribute(llvm::StringRef Key, llvm::StringRef Text) {
    J.attribute(Key, text(Text));
  }
  void name(llvm::StringRef Key, llvm::StringRef Symbol);
  template <typename Range, typename Each>
  void objects(llvm::StringRef Key, const Range &Items, Each WriteOne) {
    J.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        J.object([&] { WriteOne(Item); });
    });
  }

  llvm::json::OStream J;

private:
  /// The full and the short name of each symbol. Demangling is slow.
  llvm::DenseMap<llvm::StringRef, std::pair<std::string, std::string>> Names;
};

} // namespace linktune::report

#endif // LINKTUNE_TOOLS_REPORT_JSONWRITER_H
