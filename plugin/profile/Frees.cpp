//===- Frees.cpp - How often a program gave memory back -------------------===//

#include "plugin/profile/Frees.h"
#include "plugin/profile/SampleProfile.h"

using namespace llvm;
using namespace linktune;

StringRef linktune::cAllocatorNameOf(uint64_t Hash) {
  // Not a DenseMap, which reserves two keys: a profile may hold any hash.
  static const auto Names = [] {
    std::map<uint64_t, StringRef> Names = {{MD5Hash("cfree"), "free"}};
    for (StringRef Name : CAllocatorNames)
      Names[MD5Hash(Name)] = Names[MD5Hash(("__libc_" + Name).str())] = Name;
    return Names;
  }();
  auto Found = Names.find(Hash);
  return Found == Names.end() ? "" : Found->second;
}

ProfileFrees::ProfileFrees(const SampleProfile &Profile) {
  // A profile may have hashed names.
  const uint64_t Operators[] = {MD5Hash("_ZdlPv"), MD5Hash("_ZdaPv"),
                                MD5Hash("_ZdlPvm"), MD5Hash("_ZdaPvm")};
  for (const SampleProfile::Instance &I : Profile.instances())
    for (const auto &[Loc, Record] : I.Samples->getBodySamples())
      for (const auto &[Callee, Count] : Record.getCallTargets()) {
        uint64_t Hash = Callee.getHashCode();
        Deletes += is_contained(Operators, Hash) ? Count : 0;
        Frees += cAllocatorNameOf(Hash) == "free" ? Count : 0;
      }
}
