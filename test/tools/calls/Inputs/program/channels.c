// The descriptors that cases make their calls on. Buffers are small, so that a
// transfer blocks several times.

#include "calls.h"
#include <linux/netlink.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <termios.h>

void openPipe(void) {
  int Ends[2];
  MUST(pipe(Ends));
  Now->Near = own(Ends[0]);
  Now->Far = own(Ends[1]);
  NEED(fcntl(Now->Far, F_SETPIPE_SZ, 8 * Page));
}

void openTerminal(void) {
  Now->Far = own(NEED(open("/dev/ptmx", O_RDWR | O_NOCTTY)));
  MUST(ioctl(Now->Far, TIOCSPTLCK, &(int){0}));
  Now->Near = own(NEED(ioctl(Now->Far, TIOCGPTPEER, O_RDWR | O_NOCTTY)));
  struct termios Settings;
  MUST(tcgetattr(Now->Near, &Settings));
  cfmakeraw(&Settings);
  MUST(tcsetattr(Now->Near, TCSANOW, &Settings));
}

#define SET_OPTION(Socket, Level, Name, Type, ...)                             \
  NEED(setsockopt(Socket, Level, Name, &(Type){__VA_ARGS__}, sizeof(Type)))

static int configure(int Socket) {
  const Channel *On = Now->On;
  if (On->Timed) {
    SET_OPTION(Socket, SOL_SOCKET, SO_RCVTIMEO, struct timeval, Hour, 0);
    SET_OPTION(Socket, SOL_SOCKET, SO_SNDTIMEO, struct timeval, Hour, 0);
  }
  if (On->Family == AF_NETLINK) {
    SET_OPTION(Socket, SOL_SOCKET, SO_RCVBUF, int, Page);
  } else if (On->Type != SOCK_STREAM) {
    SET_OPTION(Socket, SOL_SOCKET, SO_SNDBUF, int, Page);
  } else {
    SET_OPTION(Socket, SOL_SOCKET, SO_SNDBUF, int, 4 * Page);
    if (On->Family == AF_UNIX)
      return Socket;
    SET_OPTION(Socket, IPPROTO_TCP, TCP_NODELAY, int, 1);
    // Closing resets the connection, or TIME_WAIT would use up the ports.
    SET_OPTION(Socket, SOL_SOCKET, SO_LINGER, struct linger, 1, 0);
  }
  return Socket;
}

int newSocket(void) {
  const Channel *On = Now->On;
  return configure(own(NEED(socket(On->Family, On->Type, On->Protocol))));
}

/// Returns a socket with an address that the kernel chose, on loopback.
static int newBoundSocket(void) {
  int Socket = newSocket();
  struct sockaddr_in Four = {.sin_family = AF_INET,
                             .sin_addr = {htonl(INADDR_LOOPBACK)}};
  struct sockaddr_in6 Six = {.sin6_family = AF_INET6,
                             .sin6_addr = IN6ADDR_LOOPBACK_INIT};
  struct sockaddr_nl Netlink = {.nl_family = AF_NETLINK};
  sa_family_t Unix = AF_UNIX;
#define BIND(Address) NEED(bind(Socket, (void *)&Address, sizeof(Address)))
  if (Now->On->Family == AF_INET)
    BIND(Four);
  else if (Now->On->Family == AF_INET6)
    BIND(Six);
  else if (Now->On->Family == AF_NETLINK)
    BIND(Netlink);
  else
    BIND(Unix);
  return Socket;
}

int newListener(int Backlog) {
  int Socket = newBoundSocket();
  MUST(listen(Socket, Backlog));
  return Socket;
}

int connectTo(int Socket, int Other) {
  struct sockaddr_storage Address;
  socklen_t Length = sizeof(Address);
  if (getsockname(Other, (void *)&Address, &Length))
    return -1;
  return connect(Socket, (void *)&Address, Length);
}

void openSockets(void) {
  if (Now->On->Family == AF_UNIX) {
    int Ends[2];
    NEED(socketpair(AF_UNIX, Now->On->Type, 0, Ends));
    Now->Near = configure(own(Ends[0]));
    Now->Far = configure(own(Ends[1]));
  } else if (Now->On->Type == SOCK_STREAM) {
    int Listener = newListener(1);
    Now->Far = newSocket();
    NEED(connectTo(Now->Far, Listener));
    Now->Near = configure(own(MUST(accept(Listener, 0, 0))));
  } else {
    Now->Near = newBoundSocket();
    Now->Far = newBoundSocket();
    NEED(connectTo(Now->Far, Now->Near));
    NEED(connectTo(Now->Near, Now->Far));
  }
}

void sendRest(long Start) {
  for (long Done = Start < 0 ? 0 : Start; Done < Now->Amount;) {
    long Piece = (Now->Amount + 3) / 4;
    if (Piece > Now->Amount - Done)
      Piece = Now->Amount - Done;
    long Sent = EXPECT(write(Now->Far, Pattern + Done, Piece), Piece);
    Done += Sent < 0 ? 0 : Sent;
  }
}

void receiveRest(long Start) {
  for (long Done = Start < 0 ? 0 : Start; Done < Now->Amount;) {
    compute();
    long Got = read(Now->Near, Buffer + Done, Now->Amount - Done);
    if (Got > 0)
      Done += Got;
    else
      expect("read", Got, Now->Amount - Done);
  }
  CHECK(!memcmp(Buffer, Pattern, Now->Amount));
  memset(Buffer, 0, Now->Amount);
}

void sendAll(void) { sendRest(0); }
void receiveAll(void) { receiveRest(0); }

int patternFile(void) {
  static _Thread_local int File;
  if (!File) {
    File = NEED(memfd_create("pattern", 0));
    INSIST(pwrite(File, Pattern, Size, 0), Size);
  }
  return File;
}

const char *scratchName(void) {
  static _Thread_local char Name[32];
  sprintf(Name, "scratch-%d", gettid());
  return Name;
}

void postEvent(void) { INSIST(write(Now->Near, &(uint64_t){1}, 8), 8); }
