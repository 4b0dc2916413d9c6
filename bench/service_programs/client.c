// client PORT [REQUESTS]: keeps the server busy, and fails at a wrong answer.
// It replies to each byte of its input with the answers so far and the time,
// and ends when its input does, or after that many requests.

#include "answer.h"
#include <arpa/inet.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

enum { Connections = 64, Variety = 1024 };

static struct Request Requests[Variety];
static uint64_t Answers[Variety];
static int Sockets[Connections], Asked[Connections];

static void prepare(void) {
  uint32_t State = 2;
  buildTree();
  for (int I = 0; I < Variety; ++I) {
    Requests[I].Kind = nextRandom(&State) >> 8;
    for (int J = 0; J < TextSize; ++J)
      Requests[I].Text[J] = "aabcdeefg  "[nextRandom(&State) % 11];
    Answers[I] = answer(&Requests[I]);
  }
}

static void ask(int Connection) {
  static int Next;
  Asked[Connection] = Next++ % Variety;
  REQUIRE(write(Sockets[Connection], &Requests[Asked[Connection]],
                sizeof(struct Request)) == sizeof(struct Request));
}

static void check(int Connection) {
  uint64_t Answer;
  REQUIRE(read(Sockets[Connection], &Answer, sizeof(Answer)) == sizeof(Answer));
  REQUIRE(Answer == Answers[Asked[Connection]]);
}

static void report(long Answered) {
  char Byte;
  if (read(STDIN_FILENO, &Byte, 1) != 1)
    exit(0);
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  dprintf(STDOUT_FILENO, "%ld %.6f\n", Answered,
          Now.tv_sec + Now.tv_nsec / 1e9);
}

int main(int Count, char **Arguments) {
  prepare();
  struct sockaddr_in Address = {
      AF_INET, htons(atoi(Arguments[1])), {htonl(INADDR_LOOPBACK)}};
  long Limit = Count > 2 ? atol(Arguments[2]) : -1;
  int Queue = epoll_create1(0);
  for (int I = 0; I < Connections; ++I) {
    Sockets[I] = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(!connect(Sockets[I], (struct sockaddr *)&Address, sizeof(Address)));
    struct epoll_event Event = {EPOLLIN, {.fd = I}};
    REQUIRE(!epoll_ctl(Queue, EPOLL_CTL_ADD, Sockets[I], &Event));
    ask(I);
  }
  struct epoll_event Input = {EPOLLIN, {.fd = -1}};
  if (Limit < 0)
    REQUIRE(!epoll_ctl(Queue, EPOLL_CTL_ADD, STDIN_FILENO, &Input));

  for (long Answered = 0; Limit < 0 || Answered < Limit;) {
    struct epoll_event Events[Connections];
    int Ready = epoll_wait(Queue, Events, Connections, -1);
    for (int I = 0; I < Ready; ++I) {
      int Connection = Events[I].data.fd;
      if (Connection < 0) {
        report(Answered);
        continue;
      }
      check(Connection);
      ++Answered;
      ask(Connection);
    }
  }
}
