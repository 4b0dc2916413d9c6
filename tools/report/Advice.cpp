//===- Advice.cpp - What to do about each call ----------------------------===//

#include "tools/report/Advice.h"
#include "plugin/profile/Match.h"
#include "plugin/profile/Names.h"
#include "plugin/profile/RustNames.h"
#include "plugin/remarks/Schema.h"
#include "tools/report/Gains.h"
#include "tools/report/Library.h"
#include "tools/report/Wording.h"
#include "tools/support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace linktune;
using namespace linktune::report;
using namespace linktune::schema;

report::Advice report::adviceFor(StringRef Reason) {
  static constexpr struct {
    Obstacle Reason;
    StringLiteral Title, Remedy;
  } Table[] = {
      {Obstacle::NoInline, "noinline",
       "Remove the attribute, or split the callee's common case off."},
      {Obstacle::External, "in a shared library",
       "Call it less often, or, for malloc and new, try another allocator."},
      {Obstacle::NotBitcode, "not compiled for LTO",
       "Compile the callee's source with -flto=thin or -flto."},
      {Obstacle::NotImported, "not imported",
       "Raise -linktune-inline-budget, link with -flto, or move the callee "
       "beside its caller."},
      {Obstacle::OverBudget, "over budget",
       "Raise -linktune-inline-budget, or split the callee's cold part off."},
      {Obstacle::TooLarge, "too large",
       "Split the callee's common case off into a small function."},
      {Obstacle::Recursive, "recursive",
       "Handle the base case before the call, or turn the recursion into a "
       "loop."},
      {Obstacle::StackFrame, "would grow the stack",
       "Move the callee's locals into a function of their own, or mark it "
       "always_inline if the stack has room."},
      {Obstacle::Interposable, "interposable",
       "Make the callee hidden or static, and not weak."},
      {Obstacle::TargetFeatures, "needs other CPU features",
       "Give the caller the same target attribute or -march as the callee."},
      {Obstacle::Incompatible, "cannot be inlined",
       "Move what prevents it, such as va_start, setjmp or a computed goto, "
       "out of the callee's common case."},
      {Obstacle::OptNone, "caller not optimised",
       "Compile the caller with -O2, and without optnone."},
      {Obstacle::MinSize, "caller built for size",
       "Compile the caller with -O2 rather than -Oz."},
      {Obstacle::Indirect, "indirect, no known target",
       "Record again, with the targets' code unstripped."},
      {Obstacle::NoLeadingTarget, "indirect, no leading target",
       "Group the work by target, or test for the common ones and call them "
       "directly."},
      {Obstacle::TargetUnavailable, "indirect, target out of reach",
       "Define the target beside the call, with the type that the call has, or "
       "link with -flto."},
      {Obstacle::Disabled, "Linktune's inliner is off",
       "Take inline out of -linktune-disable."},
      {Obstacle::Late, "became direct too late",
       "Call the function by name, or mark it always_inline."},
  };
  for (const auto &Row : Table)
    if (nameOf(Row.Reason) == Reason)
      return {Row.Title, Row.Remedy};
  return {Reason, "Report with the Linktune that made these remarks."};
}

FlagsToTry::FlagsToTry(const Report &R)
    : IsRust(2 * size_t(count_if(R.Functions,
                                 [](const report::Function &F) {
                                   return isRustName(F.Name);
                                 })) >
             R.Functions.size()) {}

StringRef FlagsToTry::allocator() const {
  return IsRust ? "cargo linktune build --allocator mimalloc"
                : "$(linktune config --ldflags --allocator mimalloc)";
}

std::string FlagsToTry::budget(unsigned Percent) const {
  return (IsRust ? "cargo linktune build --inline-budget="
                 : "-Wl,-mllvm,-linktune-inline-budget=") +
         utostr(Percent);
}

namespace {

class Advisor {
public:
  explicit Advisor(Report &R);

  void advise(Call &C);

private:
  /// Identifies a call in the source, whatever became of its inlined copies.
  using Site =
      std::tuple<StringRef, unsigned, unsigned, StringRef, unsigned, unsigned>;
  static Site siteOf(const Call &C) {
    Frame User = C.usersPlace();
    return {C.SourceFunction, C.Line,    C.Column,
            User.Function,    User.Line, User.Column};
  }

  StringRef name(StringRef Symbol);
  bool isUsers(StringRef Symbol) const;
  std::string forRuntime(const Call &C);
  std::string forFrame(const Call &C);
  std::string forSystemCallee(const Call &C);
  std::string forIndirect(const Call &C);
  std::string remedyFor(const Call &C);
  std::string wayIn(const Call &C);
  std::string doneFor(const Call &C);

  Report &R;
  FlagsToTry ToTry{R};
  DenseMap<StringRef, StringRef> Names;
  /// For each sampled function, whether it is in a system header.
  DenseMap<StringRef, bool> IsSystems;
  /// For each function, the hottest remaining call of it from another function.
  DenseMap<StringRef, const Call *> HottestInto;
  /// For each call that remains, its other copies that were inlined or
  /// promoted.
  DenseMap<Site, SmallVector<const Call *, 1>> RemovedAt;
};

} // namespace

Advisor::Advisor(Report &R) : R(R) {
  for (const report::Function &F : R.Functions)
    IsSystems[F.Name] = isSystemHeader(F.Path);
  for (const Call &C : R.Remaining) {
    if (plainName(C.Callee) != plainName(C.Caller))
      HottestInto.try_emplace(plainName(C.Callee), &C);
    RemovedAt[siteOf(C)];
  }
  for (const Call &C : R.Removed)
    if (auto It = RemovedAt.find(siteOf(C)); C.Line && It != RemovedAt.end())
      It->second.push_back(&C);
}

/// Returns the short name of \p Symbol. It is cached, as demangling is slow.
StringRef Advisor::name(StringRef Symbol) {
  auto [It, IsNew] = Names.try_emplace(Symbol);
  if (IsNew)
    It->second = R.Strings.save(shortName(Symbol));
  return It->second;
}

bool Advisor::isUsers(StringRef Symbol) const {
  auto It = IsSystems.find(plainName(Symbol));
  if (It != IsSystems.end())
    return !It->second;
  if (isRustName(Symbol))
    return !isCommonName(Symbol);
  return !isInNamespaceStd(Symbol);
}

std::string Advisor::forRuntime(const Call &C) {
  static constexpr struct {
    StringLiteral Callees, Remedy;
  } Table[] = {
      {"strlen wcslen", "Keep the length with the string"},
      {"strcmp strncmp strcasecmp strncasecmp memcmp bcmp",
       "Compare lengths or hashes first, or intern the strings"},
      {"read write recv send pread pwrite pread64 pwrite64 fread fwrite",
       "Move more data in each call"},
      {"getc fgetc putc fputc", "Use the _unlocked form, or move whole blocks"},
      {"pthread_mutex_lock pthread_mutex_unlock",
       "Do more work each time that the lock is held"},
      {"clock_gettime gettimeofday time", "Read the clock once for a batch"},
      {"tolower toupper __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc",
       "Use a table of your own, if the locale does not matter"},
      {"__dynamic_cast", "Test a tag or call a virtual function instead"},
  };
  StringRef Remedy = "Call it less often, or keep its result";
  for (const auto &Row : Table)
    if (is_contained(split(Row.Callees, ' '), C.Callee))
      Remedy = Row.Remedy;
  if (C.Callee.contains("basic_string") &&
      (C.Callee.contains("_M_append") || C.Callee.contains("_M_mutate")))
    Remedy = "Reserve the string's length first, or reuse the string";
  StringRef Caveat = "";
  if (callsAllocator(C))
    Remedy = C.Flag.empty() ? "Reserve or reuse the memory here"
                            : "Link the executable with a faster allocator, or "
                              "reserve or reuse the memory here";
  else if (callsFormatter(C))
    Remedy = "Convert or append the common case directly, without a format "
             "string or a stream";
  else
    Caveat = ", mostly for its own work";

  double Time = timeUnder(R, C.Callee);
  if (Time < 0.005)
    return (Remedy + ".").str();
  return formatv("{0}. All calls of {1} take {2:P0} of the time{3}.", Remedy,
                 name(C.Callee), Time, Caveat);
}

std::string Advisor::forFrame(const Call &C) {
  /// Locals smaller than this are not worth asking the user to move.
  constexpr unsigned FewBytes = 48;
  /// always_inline bypasses the budget, so it is not suggested for a callee
  /// with more bytes of code than this.
  constexpr unsigned MostToForce = 1000;
  StringRef Callee = name(C.Callee), Caller = name(C.Caller);
  if (C.Cause == cause::Dynamic)
    return formatv("Give the alloca or variable-length array in {0} a fixed "
                   "size, or move it into a function of its own.",
                   Callee);
  if (C.Cause == cause::Realigned)
    return formatv(
        "Move the local of {0} that is aligned to over 16 bytes into "
        "a function of its own.",
        Callee);
  if (C.Cause == cause::LargeLocals)
    return formatv(
        "Move the large locals of {0}, with the code that uses them, "
        "into a noinline function.",
        Callee);
  if (C.Cause.empty())
    return formatv(
        "If {0} has large or variable-sized locals, move them into a "
        "noinline function. If not, mark it always_inline, where the "
        "stack has room.",
        Callee);
  if (C.CalleeBytes > MostToForce)
    return formatv(
        "Split the common case of {0} (about {1:N} bytes of code) off "
        "into a small function.",
        Callee, C.CalleeBytes);
  // always_inline cannot take the last function out of a recursion.
  if (Callee == Caller)
    return formatv("Handle the common case of {0} before the call, or turn the "
                   "recursion into a loop.",
                   Callee);
  std::string Force = formatv("{0} always_inline, if {1}.", Callee,
                              C.Cause == cause::FullCaller
                                  ? "the stack has room"
                                  : (Caller + " never recurses deeply").str());
  if (C.LocalBytes < FewBytes)
    return "Mark " + Force;
  return formatv(
      "Move the code that uses the {0} bytes of locals in {1} into a "
      "noinline function, if it is rare. Or mark {2}",
      C.LocalBytes, Callee, Force);
}

std::string Advisor::forSystemCallee(const Call &C) {
  return formatv("{0} is in a system header, so call it less often: reserve, "
                 "move or reuse the object.",
                 name(C.Callee));
}

std::string Advisor::forIndirect(const Call &C) {
  if (!isUsers(C.SourceFunction))
    return "The call is in a system header. Use a type or a template that "
           "knows "
           "its target, or make the call less often.";
  StringRef Target =
      C.LeadingTarget.empty() ? "the leading target" : name(C.LeadingTarget);
  if (C.Reason == nameOf(Obstacle::Recursive))
    return "Test for the leading target and call it directly, if the recursion "
           "stays shallow.";
  if (C.Reason == nameOf(Obstacle::TargetUnavailable))
    return formatv(
        "Test for {0} and call it directly, or compile and link with "
        "-flto in place of -flto=thin.",
        Target);
  return adviceFor(C.Reason).Remedy.str();
}

std::string Advisor::remedyFor(const Call &C) {
  auto Is = [&](Obstacle Why) { return C.Reason == nameOf(Why); };
  StringRef Callee = name(C.Callee);
  if (Is(Obstacle::OptNone) || Is(Obstacle::MinSize) || Is(Obstacle::Disabled))
    return adviceFor(C.Reason).Remedy.str();
  if (C.End == Outcome::NotPromoted)
    return forIndirect(C);
  // The user cannot edit a library that replaces the system's, either.
  if (callsRuntime(C) ||
      (Is(Obstacle::External) && C.DefinedBy == ByReplacement))
    return forRuntime(C);
  if (C.BudgetNeeded)
    return formatv("Raise the inlining budget to {0}%.", C.BudgetNeeded);
  if (Is(Obstacle::NotBitcode) && isRustName(C.Callee))
    return formatv("Build with lto = \"fat\", so that {0} joins the link.",
                   Callee);
  if (Is(Obstacle::External) || Is(Obstacle::NotBitcode)) {
    if (callsAllocator(C))
      return "Reserve or reuse the memory here.";
    return formatv(Is(Obstacle::External)
                       ? "Link the library of {0} statically, compiled with "
                         "-flto=thin, or call it less often."
                       : "Compile the source of {0} with -flto=thin, unless it "
                         "is assembly.",
                   Callee);
  }
  if (!isUsers(C.Callee))
    return Is(Obstacle::OverBudget) || Is(Obstacle::NotImported)
               ? "Raise -linktune-inline-budget, or call it less often."
               : forSystemCallee(C);
  if (Is(Obstacle::StackFrame))
    return forFrame(C);
  if (Is(Obstacle::NotImported) && isRustName(C.Callee))
    return formatv("Mark {0} #[inline], or build with lto = \"fat\".", Callee);

  static constexpr struct {
    Obstacle Why;
    const char *Remedy;
  } Named[] = {
      {Obstacle::NoInline, "Remove noinline from {0}, or test for its common "
                           "case before the call."},
      {Obstacle::NotImported,
       "Define {0} in a header, or compile and link with "
       "-flto in place of -flto=thin."},
      {Obstacle::OverBudget, "Move the cold part of {0} into a noinline "
                             "function, or raise -linktune-inline-budget."},
      {Obstacle::TooLarge,
       "Split the common case of {0} off into a small function."},
      {Obstacle::Recursive, "Handle the base case of {0} before the call, or "
                            "turn the recursion into a loop."},
      {Obstacle::Interposable, "Make {0} hidden or static, and not weak."},
  };
  for (const auto &Row : Named)
    if (Is(Row.Why))
      return formatv(Row.Remedy, Callee);
  return adviceFor(C.Reason).Remedy.str();
}

/// Translates a remedy that is worded for C and C++ into Rust's terms.
static std::string inRust(std::string Remedy) {
  static constexpr std::pair<StringLiteral, StringLiteral> Terms[] = {
      {"always_inline", "#[inline(always)]"},
      {"noinline", "#[inline(never)]"},
      {"a system header", "the standard library"},
      {"-linktune-inline-budget", "--inline-budget"},
      {"a template", "a generic"},
      {"compile and link with -flto in place of -flto=thin",
       "build with lto = \"fat\""}};
  for (auto [InC, InRust] : Terms)
    Remedy = join(split(Remedy, InC), InRust);
  return Remedy;
}

/// A call inside a system header's function that was not inlined has no line in
/// the user's code. This follows the hottest callers outwards, and returns a
/// sentence that names the first such line, if it finds one.
std::string Advisor::wayIn(const Call &C) {
  constexpr unsigned MaxDepth = 4;
  const Call *From = &C;
  for (unsigned Depth = 0; From && Depth <= MaxDepth; ++Depth) {
    Frame Place = From->usersPlace();
    if (!isUsers(Place.Function))
      From = HottestInto.lookup(plainName(From->Caller));
    else if (Depth && Place.Line)
      return " Your hottest call that leads here is at " +
             placeName(Place.File, Place.Line, Place.Column) + ".";
    else
      break;
  }
  return "";
}

std::string Advisor::doneFor(const Call &C) {
  SmallVector<std::string> Done;
  if (C.HasInlinedRuntime)
    Done.push_back("inlined the library's common case");
  if (C.HasFastPath)
    Done.push_back("put a fast path before it");
  if (C.UsesFreeLists)
    Done.push_back("put free lists in front of it");
  else if (C.IsBound)
    Done.push_back("bound it through the GOT");

  SetVector<StringRef> Targets;
  bool IsPromotedHere = false, IsInlinedElsewhere = false;
  for (const Call *Other : RemovedAt.lookup(siteOf(C))) {
    bool HasSameCallee = plainName(Other->Callee) == plainName(C.Callee);
    if (Other->End == Outcome::Inlined) {
      IsInlinedElsewhere |= HasSameCallee;
    } else if (C.Callee.empty() || HasSameCallee) {
      Targets.insert(name(Other->Callee));
      IsPromotedHere |= Other->Module == C.Module || HasSameCallee;
    }
  }
  if (!Targets.empty())
    Done.push_back(
        formatv("made its calls of {0}{1} direct{2}", Targets.front(),
                Targets.size() == 1
                    ? ""
                    : " and " + counted(Targets.size() - 1, "other target"),
                IsPromotedHere ? "" : " in another module"));
  if (IsInlinedElsewhere)
    Done.push_back("inlined other copies of the call");
  if (Done.empty())
    return "";
  std::string Last = Done.pop_back_val();
  return "Linktune " + join(Done, ", ") + (Done.empty() ? "" : " and ") + Last +
         ".";
}

void Advisor::advise(Call &C) {
  if (C.BudgetNeeded)
    C.Flag = R.Strings.save(ToTry.budget(C.BudgetNeeded));
  else if (callsAllocator(C) && callsRuntime(C) &&
           C.Reason == nameOf(Obstacle::External))
    C.Flag = ToTry.allocator();
  std::string Remedy = remedyFor(C);
  C.Remedy = R.Strings.save((isRustName(C.Caller) ? inRust(Remedy) : Remedy) +
                            wayIn(C));
  C.Done = R.Strings.save(doneFor(C));
}

void report::advise(Report &R) {
  Advisor A(R);
  for (Call &C : R.Remaining)
    A.advise(C);
}
