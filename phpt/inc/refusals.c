/* Preloaded, it refuses the calls that strace cannot tell by their arguments: waitid() on a process descriptor, and
 * epoll_ctl() for exclusive wake-ups. REFUSAL has the error number, and the file in REFUSED is made as proof. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef RTLD_DEEPBIND
#define RTLD_DEEPBIND 0
#endif

enum { BY_PIDFD = 3, EXCLUSIVE = 1 << 28 };

/* Their header would bring the true prototype of waitid(). */
char *getenv(const char *);
int unsetenv(const char *);

static int refuse(void)
{
    close(creat(getenv("REFUSED"), 0600));
    sscanf(getenv("REFUSAL"), "%d", &errno);
    return -1;
}

int waitid(int kind, unsigned id, void *info, int options)
{
    return kind == BY_PIDFD ? refuse() : syscall(SYS_waitid, kind, id, info, options, NULL);
}

int epoll_ctl(int set, int operation, int descriptor, unsigned *event)
{
    return event && *event & EXCLUSIVE ? refuse() : syscall(SYS_epoll_ctl, set, operation, descriptor, event);
}

/* PHP asks that an extension's calls go straight to its own libraries, past this one. */
void *dlopen(const char *path, int flags)
{
    return ((void *(*)(const char *, int)) dlsym(RTLD_NEXT, "dlopen"))(path, flags & ~RTLD_DEEPBIND);
}

/* The programs that PHP starts may be built for another C library. */
__attribute__((constructor)) static void alone(void)
{
    unsetenv("LD_PRELOAD");
}
