//===- FunctionSource.h - Where a function's code came from -----*- C++ -*-===//
//
// Reads one function's debug information into plain data: its inlined calls,
// its rows of the line table, and its call sites.
//
// Folded functions need care. When LLD folds a function into an identical one,
// it keeps the function's line table rows, at the other's address. It keeps its
// entry in .debug_info too, but with zero for every address. So the rows of
// several functions can cover one address. If f starts at line 10 and g at line
// 50, one sequence of rows may have lines 11-14, and another 51-54. Each
// function takes the sequence whose lines follow its own first line most
// closely.
//
// The inlined calls of a folded function keep their address ranges if those are
// encoded as offsets, which the plugin arranges. Otherwise each row is assigned
// to the frame whose function starts nearest above the row's line.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_TOOLS_CONVERT_FUNCTIONSOURCE_H
#define LINKTUNE_TOOLS_CONVERT_FUNCTIONSOURCE_H

#include "llvm/DebugInfo/DWARF/DWARFDie.h"

namespace linktune {

struct FunctionSource {
  /// The function itself, or an inlined call in it.
  struct Frame {
    std::string Name;
    uint32_t FirstLine;
    unsigned Caller = 0;
    uint32_t CallLine = 0, CallDiscriminator = 0;
    /// Its name in the source, if it is a Rust function.
    std::string RustName = "";

    /// The line offset by which a profile refers to \p Line.
    uint32_t offsetOf(uint32_t Line) const {
      return (Line - FirstLine) & 0xffff;
    }
  };
  /// Line zero marks code that belongs to several lines, or to none.
  struct Row {
    uint64_t Begin, End;
    unsigned InFrame;
    uint32_t Line, Discriminator;
  };
  struct Call {
    /// The address of some byte of the call instruction. Zero in a function
    /// that was folded.
    uint64_t Address;
    /// Empty for an indirect call.
    std::string Callee;
  };

  /// A direct call that a linktune.call label identifies by its line and base
  /// discriminator, instead of by address.
  struct NotedCall {
    unsigned InFrame;
    uint32_t Line, Base;
    std::string Callee;
  };

  /// The function comes first, and each caller before its callees.
  std::vector<Frame> Frames;
  /// By address.
  std::vector<Row> Rows;
  /// In the order of the code.
  std::vector<Call> Calls;
  std::vector<NotedCall> NotedCalls;
  /// Copies of places that have no instructions left, from linktune.copy
  /// labels. Each runs as often as the byte at Begin. In a function that was
  /// folded, Begin is zero.
  std::vector<Row> NotedRows;

  const std::string &name() const { return Frames.front().Name; }
};

/// Addresses are link-time ones. \p FoldedAt is where the code is, if
/// erasedSize() has a value.
FunctionSource readSource(llvm::DWARFDie Function, uint64_t FoldedAt = 0);

/// The size of a function that the linker has folded or dropped.
std::optional<uint64_t> erasedSize(llvm::DWARFDie Function);

/// The name of \p Function in the object file, or nothing.
llvm::StringRef linkageName(llvm::DWARFDie Function);

/// Normalises a name, so that it is the same in a function's symbol, in its own
/// debug information and in that of its callers.
std::string commonName(llvm::StringRef Name);

} // namespace linktune

#endif // LINKTUNE_TOOLS_CONVERT_FUNCTIONSOURCE_H
