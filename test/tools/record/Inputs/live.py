"""Plays the operator's part for live.test."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from processes import (METHOD, attach, detach, install_for_anyone, is_traced,
                       perf_events, stat, threads, wait_until)

# Without these, even root may not follow the links in /proc/PID/map_files.
UNPRIVILEGED = ["setpriv", "--bounding-set=-sys_admin,-checkpoint_restore"]


def only(method):
    return unittest.skipUnless(METHOD == method, f"it is for {method}")


def entries(function):
    found = re.search(rf"(?m)^{function}:\d+:(\d+)", Path("a.txt").read_text())
    return int(found[1]) if found else 0


class LiveTest(unittest.TestCase):
    def start(self, command=("./a",), **settings):
        Path("a.txt").unlink(missing_ok=True)
        self.service = self.enterContext(subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
            process_group=0, **settings))
        self.addCleanup(self.service.kill)
        self.order("-")
        return self.service.pid

    def send(self, letters):
        print(end=letters, file=self.service.stdin, flush=True)

    def expect_done(self):
        self.assertEqual(self.service.stdout.readline(), "done\n")

    def order(self, letter):
        self.send(letter)
        self.expect_done()

    def expect_profile(self, recorder, number=signal.SIGINT):
        status, messages = detach(recorder, number)
        self.assertEqual(status, 0, messages)
        # A busy machine can hold up the recorder until it loses samples.
        self.assertNotRegex(messages, "not recorded: (?!lost )")
        return messages

    def record(self, letters, *options, **settings):
        recorder = attach(self.service.pid, "--overhead=100", *options,
                          **settings)
        for letter in letters:
            self.order(letter)
        return self.expect_profile(recorder)

    def expect_refusal(self, pid, words, **settings):
        recorder = attach(pid, "--duration=0.1", **settings)
        self.assertRegex(recorder.communicate()[1], words)
        self.assertEqual(recorder.returncode, 1)

    def test_signals_end_it(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            recorder = attach(self.start(), "--overhead=100", preexec_fn=(
                lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)))
            self.order("w")
            self.expect_profile(recorder, number)
            self.assertTrue(entries("work"))
            self.order("-")

    def test_duration_ends_it(self):
        pid, start = self.start(), time.monotonic()
        self.send("w" * 1000)
        recorder = attach(pid, "--duration=0.7", "--overhead=100")
        self.assertIn("wrote a.txt", recorder.communicate()[1])
        self.assertGreater(time.monotonic() - start, 0.7)
        self.assertIsNone(self.service.poll())

    def test_exit_ends_it(self):
        recorder = attach(self.start(), "--overhead=100")
        self.send("w7")
        self.assertRegex(recorder.communicate()[1],
                         "has exited\n.*wrote a.txt")
        self.assertEqual((recorder.returncode, self.service.wait()), (0, 7))

    @only("look-ahead")
    def test_no_allowance(self):
        recorder = attach(self.start(), "--overhead=0.01")
        self.order("w")
        self.assertRegex(detach(recorder)[1], "never found running| 1 burst")

    def test_time_before_does_not_count(self):
        self.start()
        for letter in "oooooo":
            self.order(letter)
        self.record("ow")
        self.assertLess(entries("other"), 3 * entries("work"))

    @only("look-ahead")
    def test_time_in_the_kernel(self):
        self.start()
        self.order("k")
        recorder = attach(self.service.pid, "--overhead=10")
        for letter in "wwkwwk":
            self.order(letter)
        self.assertRegex(detach(recorder)[1],
                         r"CPU time: [567]\d% in a, [234]\d% in the kernel")

    def test_threads_count_by_their_time(self):
        # Threads that live for a millisecond each, then one that works as long
        # as all of them.
        self.start()
        recorder = attach(self.service.pid, "--overhead=10")
        for letter in "ttttwwww":
            self.order(letter)
        self.expect_profile(recorder)
        self.assertLess(entries("work"), 4 * entries("other"))
        # Look-ahead credits such threads with elapsed time, which grows on a
        # busy machine.
        self.assertLess(entries("other"), 10 * entries("work"))

    def test_children(self):
        self.start()
        self.record("f")
        self.assertTrue(entries("other"))

    def test_main_thread_has_exited(self):
        pid = self.start()
        self.order("m")
        wait_until(lambda: stat(pid)[0] == "Z")
        self.record("w")
        self.assertTrue(entries("work"))

    @only("look-ahead")
    def test_sleeper_is_let_go(self):
        pid = self.start()
        recorder = attach(pid, "--overhead=1000")
        for _ in range(50):
            self.order("s")
            wait_until(lambda: not is_traced(pid))
        self.assertIsNone(recorder.poll())
        detach(recorder)

    def test_perf_events_are_denied(self):
        self.expect_refusal(self.start(), "perf events are denied.*PERFMON",
                            prefix=["./deny-perf"])

    @only("look-ahead")
    def test_recorder_is_suspended(self):
        pid = self.start()
        recorder = attach(pid, "--overhead=1000")
        for _ in range(5):
            self.send("w")
            wait_until(lambda: is_traced(pid), pause=0)
            recorder.send_signal(signal.SIGTSTP)
            os.waitpid(recorder.pid, os.WUNTRACED)
            self.assertFalse(is_traced(pid))
            self.expect_done()
            recorder.send_signal(signal.SIGCONT)
        self.order("o")
        self.expect_profile(recorder)
        self.assertTrue(entries("other"))

    @only("look-ahead")
    def test_job_control(self):
        pid = self.start()
        self.send("w" * 1000)
        for end in signal.SIGINT, signal.SIGKILL:
            recorder = attach(pid, "--overhead=1000")
            for number in [signal.SIGSTOP, signal.SIGTSTP] * 10:
                os.kill(pid, signal.SIGCONT)
                wait_until(lambda: is_traced(pid), pause=0)
                os.kill(pid, number)
                news = os.waitid(os.P_PID, pid, os.WSTOPPED | os.WEXITED)
                self.assertEqual((news.si_code, news.si_status),
                                 (os.CLD_STOPPED, number))
            detach(recorder, end)
            wait_until(lambda: stat(pid)[0] == "T")
            os.kill(pid, signal.SIGCONT)
            os.waitid(os.P_PID, pid, os.WCONTINUED)

    @only("timer")
    def test_suspended_recorder_leaves_no_timer(self):
        recorder = attach(self.start())
        self.order("w")
        recorder.send_signal(signal.SIGTSTP)
        os.waitpid(recorder.pid, os.WUNTRACED)
        self.assertEqual(perf_events(recorder.pid), 0)
        recorder.send_signal(signal.SIGCONT)
        wait_until(lambda: perf_events(recorder.pid))
        self.order("o")
        self.expect_profile(recorder)
        self.assertTrue(entries("work") and entries("other"))

    @only("timer")
    def test_a_tracer_is_no_obstacle(self):
        self.start()
        self.order("T")
        self.record("w")
        self.assertTrue(entries("work"))

    def test_binary_is_replaced(self):
        for prefix in [[], UNPRIVILEGED] if os.getuid() == 0 else [[]]:
            for beforehand in True, False:
                shutil.copy("a", "old")
                self.start(["./old"])
                shutil.copy("/bin/true", "new")
                if beforehand:
                    os.rename("new", "old")
                recorder = attach(self.service.pid, "--overhead=100",
                                  "--save-counts=counts", prefix=prefix)
                self.order("w")
                os.unlink("old")
                self.expect_profile(recorder)
                self.assertTrue(entries("work"))

    def test_mount_namespace(self):
        enter = ["unshare", "--user", "--map-root-user", "--mount"]
        if subprocess.run([*enter, "true"]).returncode:
            self.skipTest("no namespaces")
        # Outside, the same name leads to another program.
        Path("box").mkdir()
        shutil.copy("/bin/true", "box/a")
        self.start([*enter, "sh", "-c", "mount -t tmpfs none box && "
                    "cp a box && exec box/a"])
        self.record("w")
        self.assertTrue(entries("work"))

    def test_file_is_named_as_the_service_names_it(self):
        subprocess.run(["llvm-strip", "a", "-o", "bare"], check=True)
        recorder = attach(self.start(["./bare"]), "--overhead=100")
        self.order("w")
        self.assertIn("/bare: it is stripped", detach(recorder)[1])

    def test_idle(self):
        self.expect_refusal(self.start(), "never found running.*under load")

    @only("look-ahead")
    def test_no_such_process(self):
        pid = self.start()
        self.send("0")
        wait_until(lambda: stat(pid)[0] == "Z")
        self.expect_refusal(pid, "no such process")
        self.expect_refusal(2 ** 31 - 1, "no such process")

    @only("look-ahead")
    def test_thread(self):
        pid = self.start()
        self.order("m")
        self.expect_refusal(max(threads(pid), key=lambda t: int(t) != pid),
                            f"number of a thread. Use `--pid {pid}`")

    @only("look-ahead")
    def test_stopped(self):
        pid = self.start()
        os.kill(pid, signal.SIGSTOP)
        os.waitpid(pid, os.WUNTRACED)
        self.expect_refusal(pid, f"it is stopped.*kill -CONT {pid}")

    @only("look-ahead")
    def test_traced(self):
        pid = self.start()
        self.order("T")
        self.expect_refusal(pid, f"being traced by process {os.getpid()} ")

    def test_permission(self):
        temporary = tempfile.TemporaryDirectory(dir="/tmp")
        folder = Path(self.enterContext(temporary))
        user = install_for_anyone(folder)
        settings = {"cwd": folder, "user": user, "group": user}
        recorder = {**settings, "env": {
            "PATH": str(folder / "bin"),
            "LD_LIBRARY_PATH": str(folder / "lib")}}
        if user:
            self.expect_refusal(self.start(), "another user. Record as root",
                                **recorder)
        shutil.copy("a", folder)
        pid = self.start(**settings)
        self.record("w", **recorder)
        self.order("D")
        self.expect_refusal(pid, "denied.*Record as root", **recorder)


signal.alarm(300)
unittest.main()
