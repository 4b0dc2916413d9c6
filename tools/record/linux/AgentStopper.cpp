//===- AgentStopper.cpp - Holds threads through agents --------------------===//
//
// The recorder's end of the mailbox (Mailbox.h). One thread handles ticks.
// Another handles all other requests (AgentChores.h), so that a new process
// need not wait for a burst to end.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/AgentChores.h"
#include "tools/record/linux/Privilege.h"
#include "tools/record/linux/Stopper.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Program.h"
#include <cmath>
#include <future>

using namespace llvm;
using namespace linktune;
using namespace linktune::agent;

static void futex(std::atomic<uint32_t> &Word, int Operation, uint32_t Value) {
  syscall(SYS_futex, &Word, Operation, Value, nullptr);
}

static void ring(std::atomic<uint32_t> &Bell) {
  ++Bell;
  futex(Bell, FUTEX_WAKE, 1);
}

static void release(Slot &S, Answer Reply) {
  S.Reply = Reply;
  S.Gate &= ~FUTEX_WAITERS;
  futex(S.Gate, FUTEX_WAKE, 1);
}

/// The seconds between the kernel's periodic interrupts.
static double kernelTick() {
  timespec Resolution;
  clock_getres(CLOCK_MONOTONIC_COARSE, &Resolution);
  return Resolution.tv_nsec * 1e-9;
}

namespace {

class AgentStopper final : public Stopper {
public:
  AgentStopper(Segment TheCode, Segment TheBox, Sampler &Threads);
  ~AgentStopper() override;

  void launch(pid_t Child, StringRef Program,
              function_ref<void()> Proceed) override;
  double attend() override;
  void serve() override;
  void finish() override;

private:
  void ownGates();
  void handleRequests(bool AreTicks, const std::atomic<bool> &Ends,
                      function_ref<void(Slot &, double)> Handle);
  void onTick(Slot &S, double TickedAt);
  void updateChance();

  Segment Code, Shared;
  Mailbox &Box;
  Sampler &Threads;
  AgentChores Chores;
  std::optional<Worker> ChoreThread;
  std::atomic<bool> TicksEnd = false, ChoresEnd = false;
  const double Tick = kernelTick();

  /// The robust futex list, which tells the kernel where the gates are. The
  /// kernel requires the same offset from every link to its gate, so links have
  /// the size of a Slot.
  robust_list_head Head;
  union {
    robust_list Link;
    char Stride[sizeof(Slot)];
  } Links[SlotCount];
};

} // namespace

AgentStopper::AgentStopper(Segment TheCode, Segment TheBox, Sampler &Threads)
    : Code(std::move(TheCode)), Shared(std::move(TheBox)),
      Box(*Shared.as<Mailbox>()), Threads(Threads),
      Chores(Code, Shared, Threads) {
  Threads.setShortestPeriod(Tick);
  updateChance();
}

AgentStopper::~AgentStopper() {
  ChoresEnd = true;
  ring(Box.ChoreBell);
  ChoreThread.reset();
  if (Box.Missed & Mailbox::InNamespace)
    Threads.noteObstacle("the agent cannot run in another PID namespace; "
                         "record that with --pid");
  if (Box.Missed & Mailbox::NoParent)
    Threads.noteObstacle("the agent cannot follow a fork or an exec under a "
                         "seccomp filter that denies getppid; record that "
                         "with --pid");
  if (Box.Missed & Mailbox::UnfitStack)
    Threads.noteObstacle("a thread's alternate signal stack was under 5 KB, "
                         "shared, or on the thread's own stack");
  if (Box.Missed & Mailbox::TimesItself)
    Threads.noteObstacle(
        "the agent cannot run in a process with several threads and a timer on "
        "its processor time, as a profiler has");
  if (Box.Missed & Mailbox::Traced)
    Threads.noteObstacle(CannotTrace);
  if (Box.Missed & Mailbox::NoRoom)
    Threads.noteObstacle(
        "a thread could not be given a timer; raise `ulimit "
        "-i`, `ulimit -d` and `ulimit -v`, or have under 4,096 threads");
}

void AgentStopper::updateChance() {
  Box.Chance =
      std::clamp<double>(Certain * Tick / Threads.period(), 1, Certain);
}

/// Makes the calling thread the owner of the gates, so that the kernel opens
/// them permanently when it exits.
void AgentStopper::ownGates() {
  for (size_t I = 0; I < SlotCount; ++I) {
    Box.Slots[I].Gate = gettid();
    Links[I].Link.next = I + 1 < SlotCount ? &Links[I + 1].Link : &Head.list;
  }
  Head = {{&Links[0].Link},
          reinterpret_cast<intptr_t>(&Box.Slots[0].Gate) -
              reinterpret_cast<intptr_t>(&Links[0]),
          nullptr};
  syscall(SYS_set_robust_list, &Head, sizeof(Head));
}

void AgentStopper::handleRequests(bool AreTicks, const std::atomic<bool> &Ends,
                                  function_ref<void(Slot &, double)> Handle) {
  auto &Bell = AreTicks ? Box.TickBell : Box.ChoreBell;
  for (uint32_t Rings = Bell; !Ends; Rings = Bell) {
    double Woken = now();
    for (Slot &S : Box.Slots)
      if (S.Gate & FUTEX_WAITERS && (S.Kind == Request::Tick) == AreTicks)
        Handle(S, Woken);
    futex(Bell, FUTEX_WAIT, Rings);
  }
}

void AgentStopper::launch(pid_t Child, StringRef Program,
                          function_ref<void()> Proceed) {
  auto Ready = std::make_shared<std::promise<void>>();
  ChoreThread.emplace([=, Name = Program.str()] {
    askForPromptWaking();
    ownGates();
    ErrorOr<std::string> Path = sys::findProgramByName(Name);
    Chores.followExec(Child, Path ? *Path : "");
    Ready->set_value();
    handleRequests(/*AreTicks=*/false, ChoresEnd, [&](Slot &S, double) {
      release(S,
              Chores.answer(S.Kind, S.Thread, S.Arguments[0], S.Arguments[1]));
    });
  });
  if (*ChoreThread)
    Ready->get_future().wait();
  else
    Threads.noteObstacle(CannotStartThread);
  Proceed();
}

double AgentStopper::attend() {
  // A thread that is killed while it has a slot does not give it back.
  for (Slot &S : Box.Slots)
    if (int32_t Thread = S.Thread; Thread && !(S.Gate & FUTEX_WAITERS) &&
                                   kill(Thread, 0) && errno == ESRCH)
      S.Thread.compare_exchange_strong(Thread, 0);
  return 0.1;
}

void AgentStopper::onTick(Slot &S, double TickedAt) {
  ThreadInfo T = {pid_t(S.Arguments[1]), S.Thread};
  double Weight =
      Tick * Certain / std::clamp<double>(S.Arguments[2], 1, Certain);
  bool IsWanted = Threads.onTick(Weight, Weight);
  updateChance();
  if (!IsWanted)
    return release(S, Answer::No);

  if (std::optional<Registers> State =
          readSavedRegisters(T.Id, S.Arguments[0])) {
    Visit Here(T);
    Threads.onStop(T, *State, [&] {
      // A pause shifts the program's phase relative to the kernel's ticks.
      // Where most ticks are used, the length of a pause would then bias where
      // the next tick finds the thread. So round the pause up to a whole number
      // of ticks.
      if (Weight < 4 * Tick) {
        double Rest = Tick - std::fmod(now() - TickedAt, Tick);
        usleep(Rest * 1e6);
        Threads.addCost(Rest);
      }
      release(S, Answer::Yes);
      Here.leave();
      return Weight;
    });
  } else {
    if (errno == EPERM)
      Threads.noteObstacle(CannotTrace);
    release(S, Answer::No);
  }
}

void AgentStopper::serve() {
  handleRequests(/*AreTicks=*/true, TicksEnd,
                 [&](Slot &S, double Woken) { onTick(S, Woken); });
}

void AgentStopper::finish() {
  TicksEnd = true;
  ring(Box.TickBell);
}

static Error writeAgent(const Segment &To) {
  std::string Path = installedPath(LINKTUNE_AGENT);
  auto Object = object::ObjectFile::createObjectFile(Path);
  if (!Object)
    return createStringError(Twine(IncompleteInstallation) + ": cannot read " +
                             Path + ": " + toString(Object.takeError()));
  for (object::SectionRef Section : Object->getBinary()->sections()) {
    if (!Section.isText())
      continue;
    Expected<StringRef> Code = Section.getContents();
    if (!Code)
      return Code.takeError();
    copy(Code->take_front(HooksOffset), To.as<char>());
  }
  return Error::success();
}

Expected<std::unique_ptr<Stopper>>
linktune::createAgentStopper(Sampler &Threads) {
  // Any user may run the code, since the program may change its user.
  Expected<Segment> Code = Segment::create(HooksOffset, 0755);
  if (!Code)
    return Code.takeError();
  if (Error E = writeAgent(*Code))
    return E;
  Expected<Segment> Box = Segment::create(sizeof(Mailbox), 0600);
  if (!Box)
    return Box.takeError();
  return std::make_unique<AgentStopper>(std::move(*Code), std::move(*Box),
                                        Threads);
}
