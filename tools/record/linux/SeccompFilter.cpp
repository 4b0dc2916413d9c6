//===- SeccompFilter.cpp - What a filter lets through ---------------------===//
//
// Runs a classic BPF program with an accumulator that is either known or not,
// and takes both ways at a test of one that is not. Jumps go only forward, and
// the accumulator has three states at most, so the cost is linear.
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
