//===- Outline.h - Functions as lines and calls -----------------*- C++ -*-===//
//
// An outline lists the lines of a source function that have code, with their
// discriminators and callees. It can be built from a profile, from IR or from
// line tables, so it is the form in which re-matching compares them.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_OUTLINE_H
#define LINKTUNE_PLUGIN_PROFILE_OUTLINE_H

#include "plugin/flow/Alignment.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace linktune {

class SampleProfile;

/// A placeholder for the callee of an indirect call, or of an intrinsic that
/// may become a call.
inline constexpr llvm::StringLiteral UnknownCallee = "?";

/// One source function, in its own body and all its inlined copies. It does not
/// own its strings.
class FunctionOutline {
public:
  struct Line {
    uint64_t Blocks = 0, Samples = 0;
    llvm::SmallVector<llvm::StringRef, 1> Callees;
  };

  /// \p Offset is a line offset as a profile stores it, in 16 bits.
  void addCode(uint32_t Offset, uint32_t Discriminator, uint64_t Samples = 0);
  void addCall(uint32_t Offset, llvm::StringRef Callee);

  /// By offset. Code from above the function's first line has a negative one.
  const std::map<int16_t, Line> &lines() const { return Lines; }
  /// The same lines, in the form that alignLines() takes.
  std::vector<LineMarks> marks() const;

  llvm::SmallSetVector<llvm::StringRef, 2> Callers;

private:
  std::map<int16_t, Line> Lines;
};

/// The source functions that have code in a module, by their names in a
/// profile.
struct ModuleOutline {
  struct Function : FunctionOutline {
    /// Whether anything but the module's direct calls can reach it.
    bool IsEntry = false;
    /// Whether it is a template or an inline function, of which other modules
    /// have many that look the same.
    bool IsGeneric = false;
    bool IsLocal = false;
    /// Whether it has an out-of-line body here, and is not only inlined.
    bool HasBody = false;
    /// The function in the source, if this is code that was split from it.
    llvm::StringRef Source;
  };
  llvm::MapVector<llvm::StringRef, Function> Functions;
  /// The functions that the module only declares.
  llvm::DenseSet<llvm::StringRef> Declared;

  /// Fills in the callers of each function, once all have been added.
  void findCallers();
  bool knows(llvm::StringRef Name) const {
    return Functions.contains(Name) || Declared.contains(Name);
  }
};

/// The outlines of a plain profile's functions, with indexes for finding one
/// whose name has changed. Once built, it may be read from any thread.
class ProfileOutline {
public:
  explicit ProfileOutline(const SampleProfile &Profile);

  struct Function : FunctionOutline {
    llvm::StringRef Name;
    std::vector<LineMarks> Marks;
    /// The names in the profile of its clones and of what was split from it.
    llvm::SmallVector<llvm::StringRef, 0> Offshoots;
  };
  using List = llvm::ArrayRef<const Function *>;

  const Function *find(llvm::StringRef Name) const;
  List ofFamily(llvm::StringRef Family) const;
  List endingAt(int32_t Offset) const;
  /// Whether the profile names a static function with this file tag, either
  /// with samples or as never run.
  bool knowsFile(llvm::StringRef Tag) const { return FileTags.contains(Tag); }
  /// Whether a function with the same stem as \p Name is listed as never run.
  bool hasIdleNamesake(llvm::StringRef Name) const;

private:
  llvm::MapVector<llvm::StringRef, Function> Functions;
  llvm::StringMap<llvm::SmallVector<const Function *, 1>> Families;
  std::map<int32_t, llvm::SmallVector<const Function *, 1>> ByLastLine;
  llvm::StringSet<> FileTags, IdleStems;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_OUTLINE_H
