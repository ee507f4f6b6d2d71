/* app.php's server on raw epoll, with no timeouts: the least that a message can cost.
 * It has the same input and output, and ignores its arguments. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_MEMBERS = 20000, MAX_READY = 4096 };

static int epfd, members, room[MAX_MEMBERS];

static void fail(const char *call)
{
	perror(call);
	exit(1);
}

static void watch(int fd)
{
	struct epoll_event e = { .events = EPOLLIN, .data.fd = fd };
	if (epoll_ctl(epfd, EPOLL_CTL_ADD, fd, &e)) fail("epoll_ctl");
}

static int listen_on_loopback(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof address;
	int one = 1, fd = socket(AF_INET, SOCK_STREAM, 0);
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &one, sizeof one);
	if (bind(fd, (void *)&address, size) || listen(fd, 4096) || getsockname(fd, (void *)&address, &size)) fail("listen");
	printf("{\"port\":%d}\n", ntohs(address.sin_port));
	return fd;
}

static void report(void)
{
	struct rusage u;
	if (getchar() == EOF) exit(0);
	getrusage(RUSAGE_SELF, &u);
	printf("{\"cpu_ns\":%lld}\n",
		(u.ru_utime.tv_sec + u.ru_stime.tv_sec) * 1000000000LL + (u.ru_utime.tv_usec + u.ru_stime.tv_usec) * 1000LL);
}

static void serve(int fd)
{
	static char message[8192];
	ssize_t length = recv(fd, message, sizeof message, 0);
	char kind = length > 0 ? message[0] : 'q';
	if (kind == 'j' && members < MAX_MEMBERS) room[members++] = fd;
	if (kind == 'b') {
		for (int i = 0; i < members; i++) send(room[i], message, length, MSG_NOSIGNAL);
	} else if (length > 0) send(fd, message, length, MSG_NOSIGNAL);
	if (kind == 'q') close(fd);
}

int main(void)
{
	static struct epoll_event ready[MAX_READY];
	setlinebuf(stdout);
	if ((epfd = epoll_create1(0)) < 0) fail("epoll_create1");
	int listener = listen_on_loopback();
	watch(listener);
	watch(STDIN_FILENO);
	for (;;) {
		for (int i = 0, count = epoll_wait(epfd, ready, MAX_READY, -1); i < count; i++) {
			int fd = ready[i].data.fd;
			if (fd == listener) watch(accept4(listener, NULL, NULL, SOCK_NONBLOCK));
			else if (fd == STDIN_FILENO) report();
			else serve(fd);
		}
	}
}
