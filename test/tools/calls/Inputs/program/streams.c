// Streams of bytes: pipes, terminals and sockets.
//
// These return what they have moved so far: pipe_write, n_tty_write,
// n_tty_read, sock_alloc_send_pskb, sk_stream_wait_memory, splice_to_socket,
// unix_stream_read_generic, tcp_recvmsg_locked and mptcp_recvmsg. On a socket
// with a timeout, sock_intr_errno gives EINTR if nothing has moved, and so it
// does in accept, connect and tcp_splice_read. tty_ioctl gives EINTR too.

#include "calls.h"
#include <netinet/in.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <termios.h>

enum { Write, Writev, Sendfile, Splice, Send, Sendmsg };
enum { Recv, Recvmsg };
enum { PipeOut, Tee, Vmsplice };

/// Returns the reading end of a pipe that holds `Pattern`.
static int fullPipe(void) {
  int Ends[2];
  MUST(pipe(Ends));
  own(Ends[0]);
  NEED(fcntl(own(Ends[1]), F_SETPIPE_SZ, Size));
  MUST(write(Ends[1], Pattern, Size));
  return Ends[0];
}

static long sendOnce(int Source) {
  struct iovec Parts[] = {{Pattern, 100}, {Pattern + 100, Size - 100}};
  struct msghdr Message = {.msg_iov = Parts, .msg_iovlen = 2};
  switch (Now->Variant) {
  case Write:
    return EXPECT(write(Now->Far, Pattern, Size), Size);
  case Writev:
    return EXPECT(writev(Now->Far, Parts, 2), Size);
  case Sendfile:
    return EXPECT(sendfile(Now->Far, Source, &(off_t){0}, Size), Size);
  case Splice:
    return EXPECT(splice(Source, 0, Now->Far, 0, Size, 0), Size);
  case Send:
    return EXPECT(send(Now->Far, Pattern, Size, 0), Size);
  default:
    return EXPECT(sendmsg(Now->Far, &Message, 0), Size);
  }
}

static void sendMuch(void) {
  Now->On->Open();
  int Source = Now->Variant == Splice ? fullPipe() : patternFile();
  Now->Amount = Size;
  meanwhile(receiveAll);
  sendRest(sendOnce(Source));
}

static void receiveMuch(void) {
  Now->On->Open();
  struct msghdr Message = {.msg_iov = &(struct iovec){Buffer, Size},
                           .msg_iovlen = 1};
  Now->Amount = Size;
  meanwhile(sendAll);
  receiveRest(Now->Variant == Recv
                  ? EXPECT(recv(Now->Near, Buffer, Size, MSG_WAITALL), Size)
                  : EXPECT(recvmsg(Now->Near, &Message, MSG_WAITALL), Size));
}

static void readByte(void) {
  Now->On->Open();
  Now->Amount = 1;
  meanwhile(sendAll);
  receiveRest(EXPECT(read(Now->Near, Buffer, Size), 1));
}

static void readNothing(void) {
  Now->On->Open();
  struct timeval Timeout = {.tv_usec = 1};
  MUST(setsockopt(Now->Near, SOL_SOCKET, SO_RCVTIMEO, &Timeout,
                  sizeof(Timeout)));
  EXPECT(read(Now->Near, Buffer, 1), -EAGAIN);
}

static void spliceByte(void) {
  openPipe();
  int Sink = Now->Far;
  Now->On->Open();
  Now->Amount = 1;
  meanwhile(sendAll);
  if (Now->Variant == PipeOut)
    EXPECT(splice(Now->Near, 0, Sink, 0, Page, 0), 1);
  else if (Now->Variant == Tee)
    EXPECT(tee(Now->Near, Sink, Page, 0), 1);
  else
    EXPECT(vmsplice(Now->Near, &(struct iovec){Buffer, Page}, 1, 0), 1);
}

static void spliceIntoFullPipe(void) {
  openPipe();
  int Source = patternFile();
  long Held = MUST(fcntl(Now->Far, F_GETPIPE_SZ));
  MUST(write(Now->Far, Pattern, Held));
  Now->Amount = Held + 1;
  meanwhile(receiveAll);
  struct iovec Last = {Pattern + Held, 1};
  if (Now->Variant == Vmsplice)
    INSIST(vmsplice(Now->Far, &Last, 1, 0), 1);
  else
    INSIST(splice(Source, &(off_t){Held}, Now->Far, 0, 1, 0), 1);
}

static void readMinimum(void) {
  enum { Minimum = 32 };
  openTerminal();
  struct termios Settings;
  MUST(tcgetattr(Now->Near, &Settings));
  Settings.c_cc[VMIN] = Now->Amount = Minimum;
  MUST(tcsetattr(Now->Near, TCSANOW, &Settings));
  meanwhile(sendAll);
  receiveRest(EXPECT(read(Now->Near, Buffer, Minimum), Minimum));
}

static void drainTerminal(void) {
  openTerminal();
  struct termios Settings;
  MUST(tcgetattr(Now->Near, &Settings));
  // Neither blocks on a pseudo-terminal, so each has only a short window.
  for (int Round = 0; Round < 8; ++Round)
    if (Now->Variant)
      EXPECT(tcsetattr(Now->Near, TCSADRAIN, &Settings), 0);
    else
      EXPECT(tcdrain(Now->Near), 0);
}

/// Accepts a connection to `Near`.
static void acceptOne(void) {
  for (;;) {
    compute();
    int Accepted = accept(Now->Near, 0, 0);
    if (Accepted >= 0) {
      own(Accepted);
      return;
    }
    expect("accept", Accepted, 0);
  }
}

static void connectOne(void) {
  while (EXPECT(connectTo(Now->Far, Now->Near), 0) == -EINTR)
    continue;
}

static void acceptLate(void) {
  Now->Near = newListener(1);
  Now->Far = newSocket();
  meanwhile(connectOne);
  acceptOne();
}

// A local connection waits while the backlog is full. TCP would drop the
// request and try again a second later, so it has only its handshake to await.
static void connectEarly(void) {
  bool Local = Now->On->Family == AF_UNIX;
  Now->Near = newListener(!Local);
  Now->Far = newSocket();
  if (Local) {
    int First = newSocket();
    MUST(connectTo(First, Now->Near));
  }
  meanwhile(acceptOne);
  connectOne();
}

static const Channel Plain[] = {{"pipe", openPipe}, {"terminal", openTerminal}};

static const Channel Sockets[] = {
    {"Unix stream", openSockets, AF_UNIX, SOCK_STREAM},
    {"Unix stream with timeouts", openSockets, AF_UNIX, SOCK_STREAM, 0, true},
    {"TCP", openSockets, AF_INET, SOCK_STREAM},
    {"TCP with timeouts", openSockets, AF_INET, SOCK_STREAM, 0, true},
    {"TCP/IPv6 with timeouts", openSockets, AF_INET6, SOCK_STREAM, 0, true},
    {"MPTCP with timeouts", openSockets, AF_INET, SOCK_STREAM, IPPROTO_MPTCP,
     true},
};

static const Case OnAny[] = {
    {"write", sendMuch, Write},
    {"writev", sendMuch, Writev},
    {"read", readByte},
};

static const Case OnSockets[] = {
    {"send", sendMuch, Send},
    {"sendmsg", sendMuch, Sendmsg},
    {"sendfile", sendMuch, Sendfile},
    {"splice from a pipe", sendMuch, Splice},
    {"splice to a pipe", spliceByte, PipeOut},
    {"recv with MSG_WAITALL", receiveMuch, Recv},
    {"recvmsg with MSG_WAITALL", receiveMuch, Recvmsg},
    {"accept", acceptLate},
    {"connect", connectEarly},
};

static const Case Others[] = {
    {"read that times out, Unix stream", readNothing, 0, &Sockets[0]},
    {"read that times out, TCP", readNothing, 0, &Sockets[2]},
    {"splice from an empty pipe", spliceByte, PipeOut, &Plain[0]},
    {"tee from an empty pipe", spliceByte, Tee, &Plain[0]},
    {"vmsplice from an empty pipe", spliceByte, Vmsplice, &Plain[0]},
    {"splice to a full pipe", spliceIntoFullPipe},
    {"vmsplice to a full pipe", spliceIntoFullPipe, Vmsplice},
    {"sendfile, terminal", sendMuch, Sendfile, &Plain[1]},
    {"read with VMIN, terminal", readMinimum},
    {"tcdrain", drainTerminal},
    {"tcsetattr with TCSADRAIN", drainTerminal, true},
};

void addStreamCases(void) {
  ADD_CASES_ON(OnAny, Plain);
  ADD_CASES_ON(OnAny, Sockets);
  ADD_CASES_ON(OnSockets, Sockets);
  ADD_CASES(Others);
}
