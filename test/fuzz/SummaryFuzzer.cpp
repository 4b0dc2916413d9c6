//===- SummaryFuzzer.cpp - Fuzzes the reader of summary metadata ----------===//
//
// An input is metadata in a notation where any bytes are valid, so that no time
// goes to LLVM's parser: ( ( MaxCount 64:100 ) ( PartialProfileRatio 0.5 ) - )
//
//===----------------------------------------------------------------------===//

#include "plugin/profile/Summary.h"
#include "test/fuzz/Fuzzer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;
using namespace linktune;

static Metadata *leaf(StringRef Word, LLVMContext &Context) {
  if (Word == "-")
    return nullptr;
  auto [Width, Digits] = Word.split(':');
  uint8_t Bits = 0;
  APInt Integer;
  if (to_integer(Width, Bits) && Bits && !Digits.getAsInteger(10, Integer))
    return ConstantAsMetadata::get(
        ConstantInt::get(Context, Integer.zextOrTrunc(Bits)));
  if (double Real = 0; to_float(Word, Real))
    return ConstantAsMetadata::get(ConstantFP::get(Context, APFloat(Real)));
  return MDString::get(Context, Word);
}

static Metadata *parse(StringRef Text, LLVMContext &Context) {
  SmallVector<SmallVector<Metadata *>> Open(1);
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  for (StringRef Word : Words) {
    if (Word == "(") {
      Open.emplace_back();
    } else if (Word == ")" && Open.size() > 1) {
      Metadata *Tuple = MDTuple::get(Context, Open.pop_back_val());
      Open.back().push_back(Tuple);
    } else {
      Open.back().push_back(leaf(Word, Context));
    }
  }
  return Open.front().empty() ? nullptr : Open.front().front();
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  LLVMContext Context;
  auto Summary = expectedToOptional(
      readSummary(parse(toStringRef(ArrayRef(Data, Size)), Context)));
  if (!Summary)
    return 0;
  printSummary(*Summary, nulls());
  Metadata *Written = Summary->getMD(Context);
  require(!!std::unique_ptr<ProfileSummary>(ProfileSummary::getFromMD(Written)),
          "LLVM reads an accepted summary");
  require(cantFail(readSummary(Written)).getMD(Context) == Written,
          "a round trip loses nothing");
  return 0;
}
