// Usage: deny-perf COMMAND...
// Runs a command in which perf_event_open fails with EACCES, as it does where
// the kernel's settings forbid perf events. Its descendants inherit that.

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int Count, char **Arguments) {
  if (Count < 2) {
    fputs("usage: deny-perf COMMAND...\n", stderr);
    return 2;
  }
  struct sock_filter Filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog Program = {sizeof Filter / sizeof *Filter, Filter};
  // Without SPEC_ALLOW, some kernels turn on a mitigation that slows all code.
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
              SECCOMP_FILTER_FLAG_SPEC_ALLOW, &Program)) {
    perror("deny-perf: cannot install a seccomp filter");
    return 1;
  }
  execvp(Arguments[1], Arguments + 1);
  perror(Arguments[1]);
  return 127;
}
