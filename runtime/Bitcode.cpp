//===- Bitcode.cpp - This folder's code, for a link to bring in -----------===//

#include "runtime/Bitcode.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

StringRef linktune::fastPathsBitcode() {
  static constexpr uint8_t Bytes[] = {
#include "FastPaths.inc"
  };
  return toStringRef(ArrayRef(Bytes));
}

StringRef linktune::mallocBitcode() {
  static constexpr uint8_t Bytes[] = {
#include "Malloc.inc"
  };
  return toStringRef(ArrayRef(Bytes));
}

StringRef linktune::operatorsBitcode() {
  static constexpr uint8_t Bytes[] = {
#include "Operators.inc"
  };
  return toStringRef(ArrayRef(Bytes));
}
