//===- SeccompFilterTest.cpp - Tests of what a filter lets through --------===//

#include "tools/record/linux/SeccompFilter.h"
#include "gtest/gtest.h"
#include <linux/seccomp.h>

using namespace linktune;

namespace {

constexpr uint32_t Arch = 7;

sock_filter load(uint32_t Offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, Offset);
}
sock_filter skipIf(uint16_t Test, uint32_t Value, uint8_t Count) {
  return BPF_JUMP(BPF_JMP | Test | BPF_K, Value, Count, 0);
}
const sock_filter Allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                  Kill = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);

TEST(SeccompFilter, GoesByArchitectureAndNumber) {
  const sock_filter Filter[] = {load(offsetof(seccomp_data, arch)),
                                skipIf(BPF_JEQ, Arch, 1),
                                Kill,
                                load(offsetof(seccomp_data, nr)),
                                skipIf(BPF_JGE, 10, 1),
                                Allow,
                                Kill};
  EXPECT_TRUE(alwaysAllows(Filter, Arch, 9));
  EXPECT_FALSE(alwaysAllows(Filter, Arch, 10));
  EXPECT_FALSE(alwaysAllows(Filter, Arch + 1, 9));
}

TEST(SeccompFilter, AssumesTheWorstOfArguments) {
  const sock_filter Filter[] = {load(offsetof(seccomp_data, nr)),
                                skipIf(BPF_JGT, 1, 3),
                                load(offsetof(seccomp_data, args)),
                                skipIf(BPF_JSET, 4, 1),
                                Kill,
                                Allow};
  EXPECT_FALSE(alwaysAllows(Filter, Arch, 1));
  EXPECT_TRUE(alwaysAllows(Filter, Arch, 2));
}

TEST(SeccompFilter, RefusesOneThatRunsOffItsEnd) {
  EXPECT_FALSE(alwaysAllows({}, Arch, 0));
  EXPECT_FALSE(alwaysAllows({skipIf(BPF_JEQ, 0, 9), Allow}, Arch, 0));
}

} // namespace
