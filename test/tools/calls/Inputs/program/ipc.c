// System V and POSIX queues and semaphores.
//
// __do_semtimedop gives EINTR. do_msgsnd, do_msgrcv and wq_sleep are restarted
// unless a handler runs.

#include "calls.h"
#include <mqueue.h>
#include <sys/msg.h>
#include <sys/sem.h>

enum { Length = 64 };
enum { Waits, HasTimeout, Expires };

static void raiseSemaphore(void) {
  INSIST(semop(Now->Near, &(struct sembuf){.sem_op = 1}, 1), 0);
}

static void awaitSemaphore(void) {
  Now->Near = NEED(semget(IPC_PRIVATE, 1, 0600));
  struct sembuf Lower = {.sem_op = -1};
  if (Now->Variant == Expires) {
    EXPECT(semtimedop(Now->Near, &Lower, 1, A_MOMENT), -EAGAIN);
  } else {
    meanwhile(raiseSemaphore);
    INSIST(semtimedop(Now->Near, &Lower, 1, Now->Variant ? AN_HOUR : 0), 0);
  }
  EXPECT(semctl(Now->Near, 0, IPC_RMID), 0);
}

typedef struct {
  long Type;
  char Text[Length];
} Message;

static void sendMessage(void) {
  INSIST(msgsnd(Now->Near, &(Message){.Type = 1}, Length, 0), 0);
}

static void receiveMessage(void) {
  INSIST(msgrcv(Now->Near, Buffer, Length, 0, 0), Length);
}

/// Waits to send to a full queue, or to receive from an empty one.
static void exchange(void (*Send)(void), void (*Receive)(void)) {
  bool Sending = Now->Variant;
  if (Sending)
    Send();
  meanwhile(Sending ? Receive : Send);
  (Sending ? Send : Receive)();
}

static void useSystemVQueue(void) {
  Now->Near = NEED(msgget(IPC_PRIVATE, 0600));
  struct msqid_ds Settings;
  EXPECT(msgctl(Now->Near, IPC_STAT, &Settings), 0);
  Settings.msg_qbytes = Length;
  EXPECT(msgctl(Now->Near, IPC_SET, &Settings), 0);
  exchange(sendMessage, receiveMessage);
  EXPECT(msgctl(Now->Near, IPC_RMID, 0), 0);
}

static void openPosixQueue(void) {
  char Name[48];
  sprintf(Name, "/linktune-%s", scratchName());
  struct mq_attr Limits = {.mq_maxmsg = 1, .mq_msgsize = Length};
  Now->Near =
      own(NEED(mq_open(Name, O_CREAT | O_EXCL | O_RDWR, 0600, &Limits)));
  mq_unlink(Name);
}

static void sendPosix(void) {
  INSIST(mq_send(Now->Near, Pattern, Length, 0), 0);
}

static void receivePosix(void) {
  INSIST(mq_receive(Now->Near, Buffer, Length, 0), Length);
}

static void usePosixQueue(void) {
  openPosixQueue();
  exchange(sendPosix, receivePosix);
}

static const Case Cases[] = {
    {"semop", awaitSemaphore, Waits},
    {"semtimedop", awaitSemaphore, HasTimeout},
    {"semtimedop that times out", awaitSemaphore, Expires},
    {"msgsnd", useSystemVQueue, true},
    {"msgrcv", useSystemVQueue, false},
    {"mq_send", usePosixQueue, true},
    {"mq_receive", usePosixQueue, false},
};

void addIpcCases(void) { ADD_CASES(Cases); }
