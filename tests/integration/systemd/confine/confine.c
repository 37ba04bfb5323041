/* Runs $CONFINED with this program's arguments, as systemd would under MemoryDenyWriteExecute=yes and a
   SystemCallFilter= of the names in $ALLOWED_CALLS. Unlike the unit, it kills at the first other call. */
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void forbid_protection(scmp_filter_ctx filter, int call, unsigned flags) {
  if (seccomp_rule_add(filter, SCMP_ACT_KILL_PROCESS, call, 1, SCMP_A2(SCMP_CMP_MASKED_EQ, flags, flags)) !=
      0)
    abort();
}

int main(int count, char** arguments) {
  (void)count;
  arguments[0] = getenv("CONFINED");
  scmp_filter_ctx calls = seccomp_init(SCMP_ACT_KILL_PROCESS);
  /* Names of other architectures are refused, as they are for systemd. */
  for (char* name = strtok(strdup(getenv("ALLOWED_CALLS")), " "); name != NULL; name = strtok(NULL, " "))
    seccomp_rule_add(calls, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(name), 0);

  scmp_filter_ctx memory = seccomp_init(SCMP_ACT_ALLOW);
  forbid_protection(memory, SCMP_SYS(mmap), PROT_WRITE | PROT_EXEC);
  forbid_protection(memory, SCMP_SYS(mprotect), PROT_EXEC);
  if (seccomp_load(memory) != 0 || seccomp_load(calls) != 0) abort();
  return execv(arguments[0], arguments);
}
