//===- Stamp.cpp - The mark of a link that applied a profile --------------===//

#include "plugin/remarks/Stamp.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace linktune;

Origin linktune::originOf(const object::ObjectFile &File) {
  for (const object::SectionRef &Section : File.sections()) {
    if (expectedToOptional(Section.getName()) != ".comment")
      continue;
    StringRef Text = expectedToOptional(Section.getContents()).value_or("");
    if (Text.contains(Stamp))
      return Origin::Stamped;
    return Text.contains("LLD ") ? Origin::LLD : Origin::OtherLinker;
  }
  return Origin::Unknown;
}
