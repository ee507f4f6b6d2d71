/* Preloaded, it refuses waitid() on a process descriptor, with the error number in REFUSAL. */

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { BY_PIDFD = 3 };

int waitid(int kind, unsigned id, void *info, int options)
{
    if (kind == BY_PIDFD) {
        errno = atoi(getenv("REFUSAL"));
        return -1;
    }
    return syscall(SYS_waitid, kind, id, info, options, NULL);
}

/* The programs that PHP starts may be built for another C library. */
__attribute__((constructor)) static void alone(void)
{
    unsetenv("LD_PRELOAD");
}
