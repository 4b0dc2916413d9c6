//===- BranchWords.cpp - What a name suggests -----------------------------===//

#include "plugin/analysis/predictor/BranchWords.h"
#include "plugin/analysis/predictor/WordLists.h"

using namespace llvm;
using namespace linktune;

static StringMap<Topic> listWords() {
  return mapWords<Topic>({
      {Topic::Fetch, "get next read peek pop load"},
      {Topic::Ask, "is has can check valid test empty"},
      {Topic::Search, "find lookup search match compare cmp equal equals eq"},
      {Topic::Put, "set put add push append insert write emit store copy"},
      {Topic::Run, "run exec execute eval call parse process step scan visit"},
      {Topic::Make, "new alloc malloc allocate create make dup clone"},
      {Topic::Release, "free delete destroy release remove clear close unref"},
      {Topic::Convert, "to from convert coerce format"},
      {Topic::Prepare, "init initialize setup reset open"},
      {Topic::Grow, "grow realloc resize expand extend rehash reserve refill "
                    "fill flush slow gc collect overflow more"},
      {Topic::Debug, "debug trace log verbose dump hook print stats profile"},
      {Topic::Fail, "error err fail failed fatal panic warn warning throw "
                    "abort invalid bad oom"},
  });
}

/// The last of the identifiers with which a mangled name starts.
static StringRef ownName(StringRef Name) {
  if (!Name.consume_front("_Z"))
    return Name;
  StringRef Last;
  Name = Name.ltrim("NKL");
  for (size_t Length; !Name.consumeInteger(10, Length);
       Name = Name.substr(Length).ltrim('L'))
    Last = Name.take_front(Length);
  return Name.starts_with("C")   ? "make"
         : Name.starts_with("D") ? "destroy"
                                 : Last;
}

Topic linktune::topicOf(StringRef Name) {
  static const StringMap<Topic> Topics = listWords();
  constexpr size_t MaxLength = 80;
  std::string Words = convertToSnakeFromCamelCase(
      ownName(Name.take_front(MaxLength)).split('.').first);
  Topic Best = Topic::Unknown;
  for (StringRef Word : split(Words, '_'))
    Best = std::max(Best, Topics.lookup(Word.rtrim("0123456789")));
  return Best;
}
