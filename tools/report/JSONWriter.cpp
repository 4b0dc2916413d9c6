//===- JSONWriter.cpp - Text and names in JSON ----------------------------===//

#include "tools/report/JSONWriter.h"
#include "plugin/profile/Names.h"
#include "tools/report/Wording.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;

void JSONWriter::name(StringRef Key, StringRef Symbol) {
  if (Symbol.empty())
    return J.attribute(Key, nullptr);
  auto [It, IsNew] = Names.try_emplace(Symbol);
  if (IsNew)
    It->second = {demangled(Symbol), shortName(Symbol)};
  const auto &Both = It->second;
  J.attributeObject(Key, [&] {
    attribute("symbol", Symbol);
    attribute("name", Both.second);
    attribute("signature", Both.first);
  });
}
