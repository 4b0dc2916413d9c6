// Sockets that carry messages.
//
// __skb_wait_for_more_packets, sock_alloc_send_pskb, unix_dgram_sendmsg and
// netlink_attachskb give EINTR on a socket with a timeout. sendmmsg and
// recvmmsg return the messages that they have moved so far, and do_recvmmsg
// leaves the kernel's own errno 512 in the socket for the next call.

#include "calls.h"
#include <linux/netlink.h>
#include <sys/socket.h>

// More than a Unix or netlink socket holds here, and less than UDP would drop.
enum { Messages = 8, Length = 2000 };

static void sendEach(void) {
  for (; Now->Words[0] < Messages; ++Now->Words[0])
    INSIST(send(Now->Far, Pattern, Length, 0), Length);
}

static void receiveEach(void) {
  for (; Now->Words[1] < Messages; ++Now->Words[1]) {
    memset(Buffer, 0, Length);
    INSIST(recv(Now->Near, Buffer, Size, 0), Length);
    CHECK(!memcmp(Buffer, Pattern, Length));
  }
}

static void exchange(void) {
  openSockets();
  meanwhile(sendEach);
  receiveEach();
}

static void moveBatch(void) {
  bool Sending = Now->Variant;
  openSockets();
  struct iovec Data = {Sending ? Pattern : Buffer, Length};
  struct mmsghdr Batch[Messages];
  FOR_EACH(Message, Batch) {
    *Message = (struct mmsghdr){{.msg_iov = &Data, .msg_iovlen = 1}, 0};
  }
  meanwhile(Sending ? receiveEach : sendEach);
  long Moved =
      Sending ? EXPECT(sendmmsg(Now->Far, Batch, Messages, 0), Messages)
              : EXPECT(recvmmsg(Now->Near, Batch, Messages, 0, 0), Messages);
  for (long I = 0; I < Moved; ++I)
    CHECK(Batch[I].msg_len == Length);
  Now->Words[!Sending] = Moved < 0 ? 0 : Moved;
  (Sending ? sendEach : receiveEach)();
}

static const Channel Sockets[] = {
    {"Unix datagram", openSockets, AF_UNIX, SOCK_DGRAM},
    {"Unix datagram with timeouts", openSockets, AF_UNIX, SOCK_DGRAM, 0, true},
    {"Unix packet with timeouts", openSockets, AF_UNIX, SOCK_SEQPACKET, 0,
     true},
    {"UDP", openSockets, AF_INET, SOCK_DGRAM},
    {"UDP with timeouts", openSockets, AF_INET, SOCK_DGRAM, 0, true},
    {"UDP/IPv6 with timeouts", openSockets, AF_INET6, SOCK_DGRAM, 0, true},
    {"netlink with timeouts", openSockets, AF_NETLINK, SOCK_DGRAM,
     NETLINK_USERSOCK, true},
};

static const Case Cases[] = {
    {"send and recv", exchange},
    {"sendmmsg", moveBatch, true},
    {"recvmmsg", moveBatch, false},
};

void addMessageCases(void) { ADD_CASES_ON(Cases, Sockets); }
