//===- SeccompFilter.cpp - What a filter lets through ---------------------===//
//
// Before the program installs a seccomp filter, the recorder must know whether
// it would allow the agent's system calls. Only a call's number and
// architecture are known, not its arguments.
//
// So this interprets the classic BPF program abstractly. The accumulator is
// either a known value or unknown, and a test of an unknown value follows both
// branches. For example, a filter that allows futex only for some operations
// does not always allow it. Jumps go only forward, and the accumulator has at
// most three states, so the cost is linear in the filter's length.
//
//===----------------------------------------------------------------------===//

#include "tools/record/linux/SeccompFilter.h"
#include <linux/seccomp.h>
#include <optional>
#include <set>

using namespace llvm;

using Value = std::optional<uint32_t>;

static std::optional<bool> test(const sock_filter &Jump, Value A) {
  if (!A || BPF_SRC(Jump.code) != BPF_K)
    return std::nullopt;
  switch (BPF_OP(Jump.code)) {
  case BPF_JEQ:
    return *A == Jump.k;
  case BPF_JGT:
    return *A > Jump.k;
  case BPF_JGE:
    return *A >= Jump.k;
  default:
    return *A & Jump.k;
  }
}

static bool allows(const sock_filter &Return, bool OrFails) {
  uint32_t Action = Return.k & SECCOMP_RET_ACTION_FULL;
  return BPF_RVAL(Return.code) == BPF_K &&
         (Action == SECCOMP_RET_ALLOW || Action == SECCOMP_RET_LOG ||
          (OrFails && Action == SECCOMP_RET_ERRNO));
}

bool linktune::alwaysAllows(ArrayRef<sock_filter> Filter, uint32_t Arch,
                            uint32_t Number, bool OrFails) {
  std::set<std::pair<size_t, Value>> Pending = {{0, 0}};
  while (!Pending.empty()) {
    auto [Index, A] = Pending.extract(Pending.begin()).value();
    if (Index >= Filter.size())
      return false;
    const sock_filter &I = Filter[Index++];
    if (BPF_CLASS(I.code) == BPF_RET) {
      if (!allows(I, OrFails))
        return false;
    } else if (I.code == (BPF_JMP | BPF_JA)) {
      Pending.emplace(Index + I.k, A);
    } else if (BPF_CLASS(I.code) == BPF_JMP) {
      std::optional<bool> Taken = test(I, A);
      if (Taken.value_or(true))
        Pending.emplace(Index + I.jt, A);
      if (!Taken.value_or(false))
        Pending.emplace(Index + I.jf, A);
    } else {
      Value Loaded;
      if (I.code == (BPF_LD | BPF_W | BPF_ABS)) {
        if (I.k == offsetof(seccomp_data, nr))
          Loaded = Number;
        else if (I.k == offsetof(seccomp_data, arch))
          Loaded = Arch;
      }
      Pending.emplace(Index, Loaded);
    }
  }
  return true;
}
