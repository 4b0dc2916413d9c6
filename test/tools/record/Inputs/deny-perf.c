// Usage: deny-perf COMMAND...
// Runs a command for which perf_event_open fails with EACCES, as it does for an
// ordinary user on Debian and Ubuntu.

#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int Count, char **Arguments) {
  if (Count < 2)
    errx(2, "usage: deny-perf COMMAND...");
  struct sock_filter Filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog Program = {sizeof(Filter) / sizeof(*Filter), Filter};
  // Root does without no_new_privs, so that set-user-ID programs still work.
  if (geteuid() && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    err(2, "cannot set no_new_privs");
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Program))
    err(2, "cannot install the filter");
  execvp(Arguments[1], Arguments + 1);
  err(127, "%s", Arguments[1]);
}
