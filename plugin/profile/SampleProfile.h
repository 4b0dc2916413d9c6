//===- SampleProfile.h - The profile of a whole program ---------*- C++ -*-===//
//
// A profile is read, validated and indexed once, and then shared by every back
// end. Each back end's sample loader gets a slice, which has only the records
// of that module's functions.
//
// Slicing also fixes a problem of ThinLTO. Suppose that the recorded program
// had inlined f() from b.c into main() in a.c:
//
//   main:5000:1
//    2: f:5000
//     1: 5000
//
// f's samples are nested in main's record, where the back end of b.c never
// looks, so f would be compiled as if it had never run. This class indexes
// every record of a function, nested or not. The slice for b.c then adds the
// nested samples to a record of f's own.
//
// Indexing visits each record once, and a slice copies only the records of its
// module's functions.
//
//===----------------------------------------------------------------------===//

#ifndef LINKTUNE_PLUGIN_PROFILE_SAMPLEPROFILE_H
#define LINKTUNE_PLUGIN_PROFILE_SAMPLEPROFILE_H

#include "plugin/profile/Names.h"
#include "plugin/profile/RunNotes.h"
#include "plugin/profile/Values.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/ProfileSummary.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/Support/Error.h"
#include <deque>
#include <set>

namespace linktune {

/// A sample profile. Its const members may be used from any thread.
class SampleProfile {
public:
  /// LLVM keeps weights in 32 bits and adds them up, so a profile with larger
  /// counts than this is scaled down.
  static constexpr uint64_t MaxCount = 1 << 30;

  /// Both fail with a message that names the file, the cause and the remedy.
  /// Reading sets LLVM's process-wide flags for the kind of profile.
  static llvm::Expected<std::unique_ptr<SampleProfile>>
  read(llvm::StringRef Path);
  static llvm::Expected<std::unique_ptr<SampleProfile>>
  read(std::unique_ptr<llvm::MemoryBuffer> File);

  llvm::StringRef path() const { return Path; }

  /// Differs between profiles whose contents differ.
  llvm::StringRef digest() const { return Digest; }

  const llvm::ProfileSummary &summary() const { return *Summary; }

  /// Whether the function of this canonical name has samples, in a record of
  /// its own or inlined into others.
  bool hasSamples(llvm::StringRef Name) const;

  /// Whether the recorded program had this function, and the recording was long
  /// enough to show that it does not run. Such a function is also called idle.
  bool neverRan(llvm::StringRef Name) const {
    return !hasSamples(Name) && Symbols && Symbols->contains(Name);
  }

  /// Returns this profile's name for the function with the canonical name
  /// \p Name. The two differ only for a static C function, in the ways that
  /// Names.h lists. A function without a prototype may also have been recorded
  /// with another tag, or with none.
  std::string spellingOf(llvm::StringRef Name, bool MayLackPrototype) const;

  /// The instance (see RustNames.h) of the function with this stem, or zero.
  uint64_t rustInstanceOf(llvm::StringRef Stem) const {
    return RustInstances.lookup(llvm::MD5Hash(Stem));
  }

  /// Returns the new stems for a function. If there are none, it keeps its
  /// name. If there are several, each gets a copy of its record. For a nested
  /// record, \p Callers has the new stems of the enclosing functions, outermost
  /// first, and \p Offset is the line of the call.
  using Namer = llvm::function_ref<llvm::SmallVector<llvm::StringRef, 1>(
      llvm::ArrayRef<llvm::StringRef> Callers, int16_t Offset,
      llvm::StringRef Stem)>;
  /// Renames functions in the records and the notes of a plain profile. Each
  /// keeps its suffix, and those that come to share a name are added up.
  void renameStems(Namer NewStem);
  /// A digest of what renameStems() changed, or zero if it changed nothing.
  uint64_t renamingDigest() const { return RenamingDigest; }

  /// The functions that a module defines, by canonical name. The value is
  /// false for one that was only imported, and whose code another module emits.
  using Definitions = llvm::StringMap<bool>;

  /// Returns a profile file for LLVM's loader to apply to one module.
  std::unique_ptr<llvm::MemoryBuffer> slice(const Definitions &Module) const;

  /// Returns such a file with every record.
  std::unique_ptr<llvm::MemoryBuffer> whole() const;

  /// One record of a function: its own, or one nested in a caller's.
  struct Instance {
    const llvm::sampleprof::FunctionSamples *Samples, *Outermost;
    const Instance *Caller;
  };
  /// Callers come before what is nested in them, in a repeatable order.
  const std::deque<Instance> &instances() const { return Instances; }
  /// The records of the function with this canonical name. Empty records are
  /// left out, and so are those whose samples are duplicated in another record.
  llvm::ArrayRef<const Instance *> instancesOf(llvm::StringRef Name) const;

  /// Whether the profile is plain: its records are identified by name and line
  /// alone. Hashed names, contexts, probes and flow-sensitive discriminators
  /// are left wholly to LLVM's loader.
  bool isPlain() const;

  /// How many functions the recorded program had, or zero if that is not known.
  unsigned numSymbols() const { return Symbols ? Symbols->size() : 0; }

  /// The size of the recorded program's code, or zero if that is not known.
  double textBytes() const { return TextBytes; }

  /// The sorted names of the files that were recorded, if they are known.
  llvm::ArrayRef<std::string> binaries() const { return Binaries; }
  /// Whether the function with this hash is known to have run in \p Binary.
  bool ranIn(llvm::StringRef Binary, uint64_t Function) const {
    auto It = Homes.find(Binary);
    return It != Homes.end() && It->second.count(Function);
  }

  const ProfileValues &values() const { return Values; }
  const RunNotes &runs() const { return Runs; }

  /// The names of the functions that never ran.
  std::vector<std::string> idleFunctions() const;

  /// Returns a plain profile with the same summary, but other records and
  /// another list of idle functions. The names in \p Records must outlive it.
  std::unique_ptr<SampleProfile>
  with(llvm::sampleprof::SampleProfileMap Records,
       llvm::ArrayRef<llvm::StringRef> Idle) const;

private:
  SampleProfile() = default;
  llvm::Error parse(std::unique_ptr<llvm::MemoryBuffer> File);
  llvm::Error runReader(std::unique_ptr<llvm::MemoryBuffer> File);
  void indexInstances(const llvm::sampleprof::SampleProfileMap &Records);
  llvm::Error takeSymbols();
  void indexStatics();
  void summarise();
  void mergeSpellings();
  void replaceRecords(llvm::sampleprof::SampleProfileMap New);
  llvm::sampleprof::SampleProfileMap
  recordsFor(const Definitions &Module) const;
  llvm::sampleprof::SampleProfileMap
  contextsFor(const Definitions &Module) const;

  std::string Path, Digest;
  llvm::LLVMContext Context; // Only for the reader's diagnostics.
  /// One of these holds the records.
  std::unique_ptr<llvm::sampleprof::SampleProfileReader> Reader;
  llvm::sampleprof::SampleProfileMap Derived;
  std::unique_ptr<llvm::sampleprof::ProfileSymbolList> Symbols;
  std::unique_ptr<llvm::ProfileSummary> Summary;
  std::deque<Instance> Instances;
  /// By the hash of the function's name.
  llvm::DenseMap<uint64_t, llvm::SmallVector<const Instance *, 1>> InstancesOf;
  /// Likewise, the records in whose calling context a function appears.
  llvm::DenseMap<uint64_t,
                 std::vector<const llvm::sampleprof::FunctionSamples *>>
      ContextsThrough;
  /// The static functions that ran or were idle, by identifier, and the strings
  /// that they refer to.
  llvm::StringMap<llvm::SmallVector<StaticName, 1>> Statics;
  llvm::StringSet<> StaticNames;
  /// The tags of those whose names are mangled.
  llvm::DenseSet<llvm::StringRef> MangledTags;
  bool HasCSpellings = false;
  double TextBytes = 0;
  std::vector<std::string> Binaries;
  llvm::StringMap<std::set<uint64_t>> Homes;
  ProfileValues Values;
  RunNotes Runs;
  /// By the hash of the function's stem.
  llvm::DenseMap<uint64_t, uint64_t> RustInstances;
  llvm::StringSet<> GivenNames;
  uint64_t RenamingDigest = 0;
};

} // namespace linktune

#endif // LINKTUNE_PLUGIN_PROFILE_SAMPLEPROFILE_H
