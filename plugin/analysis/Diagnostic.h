//===- Diagnostic.h - Warnings and errors from passes -----------*- C++ -*-===//

#ifndef LINKTUNE_PLUGIN_ANALYSIS_DIAGNOSTIC_H
#define LINKTUNE_PLUGIN_ANALYSIS_DIAGNOSTIC_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"

namespace linktune {

/// A message that the host (the linker, the compiler or opt) prints as its own.
class Diagnostic : public llvm::DiagnosticInfo {
public:
  Diagnostic(const llvm::Twine &Message, llvm::DiagnosticSeverity Severity)
      : DiagnosticInfo(kind(), Severity), Message(Message.str()) {}

  void print(llvm::DiagnosticPrinter &DP) const override {
    DP << "linktune: " << Message;
  }

private:
  static int kind() {
    static const int Kind = llvm::getNextAvailablePluginDiagnosticKind();
    return Kind;
  }

  std::string Message;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_ANALYSIS_DIAGNOSTIC_H
