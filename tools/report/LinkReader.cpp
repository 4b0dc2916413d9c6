//===- LinkReader.cpp - Reads the link's own remarks ----------------------===//

#include "tools/report/LinkReader.h"
#include "plugin/profile/RunNotes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;
using namespace linktune::schema;

/// Distributed back ends each write their own list of functions. Keep the best
/// fit, which comes from a back end that has the function.
void LinkReader::addFunctionMatch(Keys &K) {
  std::optional<Fit> How = parseFit(K.text(key::Fit));
  uint64_t Samples = K.number(key::NumSamples);
  K.Intact &= How.has_value();
  if (!K.Intact)
    return;
  ++SpareMatches;
  FunctionMatch New = {K.R.FunctionName.str(), *How, Samples};
  if (K.find(key::RecoveredSamples))
    New.Recovered = std::min(Samples, K.number(key::RecoveredSamples));
  FunctionMatch &Best = Matches.try_emplace(New.Name, New).first->second;
  if (std::tie(New.How, Best.Samples) < std::tie(Best.How, New.Samples))
    Best = New;
}

void LinkReader::addTimes(Keys &K, Link &To) {
  RunTimes Times;
  DenseSet<StringRef> Sampled;
  for (const remarks::Argument &Arg : K.R.Args)
    if (Arg.Key == key::Time)
      K.Intact &= Times.addEntry(Arg.Val);
    else if (Arg.Key == key::SampledBinary)
      Sampled.insert(Arg.Val);
  for (auto [What, Name, Part] : Times.places())
    To.Time.push_back(
        {What == RunTimes::Program   ? TimeShare::Program
         : What == RunTimes::Library ? TimeShare::Library
                                     : TimeShare::Kernel,
         Out.Strings.save(Name), Part,
         Sampled.empty() ? What == RunTimes::Program : Sampled.contains(Name)});
  for (const RunTimes::Share &Callee : Times.callees())
    To.CalleeTime[Callee.Name] = Callee.Part;
}

void LinkReader::addLink(Keys &K) {
  Link New;
  New.Output = Out.Strings.save(K.text(key::Output));
  New.Profile = Out.Strings.save(K.text(key::Profile));
  New.ProfileDigest = Out.Strings.save(K.text(key::ProfileDigest));
  New.Matched.SawAll = K.text(key::SawAllModules) == "true";
  if (K.find(key::RecordedEnough))
    New.Matched.RecordedEnough = K.text(key::RecordedEnough) == "true";
  New.Matched.HasRecordedName = K.text(key::HasRecordedName) == "true";
  New.Matched.IsAllOurs = K.text(key::IsAllOurs) == "true";
  addTimes(K, New);
  New.CodeBytes = K.number(key::CodeBytes);
  New.HotCount = K.number(key::HotCount);
  New.ColdCount = K.number(key::ColdCount);
  ExpectedDefinitions += K.number(key::NumDefinitions);
  SpareMatches -= K.number(key::NumFunctions);
  for (StringRef Item : split(K.text(key::Histogram), ' ')) {
    auto [Least, Sums] = Item.split(':');
    New.Histogram.push_back({K.parse(Least), K.parse(Sums.split(':').first),
                             K.parse(Sums.split(':').second)});
  }
  if (!K.Intact)
    return;
  if (!Out.Whole) {
    Out.Whole = std::move(New);
    return;
  }
  Out.Whole->CodeBytes += New.CodeBytes;
  // Only distributed back ends write several Link remarks for one link.
  if (New.Matched.SawAll ||
      std::tie(New.Output, New.ProfileDigest) !=
          std::tie(Out.Whole->Output, Out.Whole->ProfileDigest))
    Out.Problems.push_back(formatv(
        "the remarks of two links are mixed, '{0}' with '{1}' and "
        "'{2}' with '{3}'; report on one at a time",
        Out.Whole->Output, Out.Whole->Profile, New.Output, New.Profile));
}

void LinkReader::finish(size_t NumDefinitions, bool HasSamples) {
  // An instrumented profile has no samples to judge.
  if (!Out.Whole && !SpareMatches && !HasSamples)
    return;
  if (SpareMatches)
    Out.Whole.reset();
  if (!Out.Whole)
    return Out.Problems.push_back(
        "there is no verdict on the profile, as the link's own remarks (the "
        "file that ends in .link.yaml) are missing or damaged; give the whole "
        "folder, or run 'linktune check'");
  for (auto &Entry : Matches)
    Out.Whole->Matched.Functions.push_back(std::move(Entry.second));
  Out.Whole->Matched.sort();
  if (NumDefinitions < ExpectedDefinitions)
    Out.Problems.push_back(
        "some of the link's remarks are missing, so hot calls and functions "
        "may be too; give the whole folder, from a link with no hotness "
        "threshold");
  if (!Out.Whole->Matched.SawAll)
    Out.Problems.push_back(
        "the link may not have seen every module, and the samples of any that "
        "it missed count as unmatched; link with the flags of 'linktune config "
        "--ldflags --remarks DIR', after any that set a ThinLTO cache");
}
