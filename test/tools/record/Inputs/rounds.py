"""Attaches to a server under load, and detaches or dies, again and again."""

import os
import random
import signal
import subprocess
import time

from processes import attach, detach, is_traced, wait_until

signal.alarm(600)
chance = random.Random(1)
talks = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


def answers(client):
    print(end="?", file=client.stdin, flush=True)
    return int(client.stdout.readline().split()[0])


with (subprocess.Popen(["./server"], **talks) as server,
      subprocess.Popen(["./client", server.stdout.readline()],
                       **talks) as client):
    sent = 0
    for _ in range(200):
        before = answers(client)
        recorder = attach(server.pid, "--overhead=1000")
        wait_until(lambda: is_traced(server.pid), pause=0.0002)
        # Real-time signals queue, so each must arrive exactly once.
        for _ in range(chance.randrange(1, 20)):
            server.send_signal(signal.SIGRTMIN)
            sent += 1
            time.sleep(chance.uniform(0, 0.002))
        number = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT,
                                signal.SIGTERM])
        status, messages = detach(recorder, number)
        assert (status == -number if number == signal.SIGKILL
                else status == 0 or "no profile" in messages), messages

        assert not is_traced(server.pid)
        assert not os.waitid(os.P_PID, server.pid, os.WNOHANG | os.WEXITED
                             | os.WSTOPPED | os.WCONTINUED)
        wait_until(lambda: answers(client) > before)

    client.communicate()
    noticed = server.communicate()[0].splitlines()
    assert client.returncode == server.returncode == 0
    signals = [line for line in noticed if line.startswith("signal")]
    assert signals == [f"signal {signal.SIGRTMIN:d} {sent}"], (signals, sent)
