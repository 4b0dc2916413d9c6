"""Makes the text that `perf script` would print, with no need for perf.

`trace.py run FILE COMMAND...` steps through the command, and saves each
instruction that ran in FILE, with its call chain, as FILE.trace.
`trace.py print FILE OPTION...` prints that as samples.
"""

import argparse
import bisect
import ctypes
import json
import os
import re
import subprocess


def tool(*command):
    return subprocess.check_output(command, text=True)


def text_segment(file):
    """Its offset, address and size."""
    found = re.search(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E",
                      tool("llvm-readelf", "-lW", file))
    return [int(number, 16) for number in found.groups()]


def run(file, command):
    traceme, peek_user, cont, step, rip = 0, 3, 7, 9, 16 * 8
    ptrace = ctypes.CDLL(None).ptrace
    ptrace.argtypes, ptrace.restype = [ctypes.c_long] * 4, ctypes.c_long
    # Steps are far quicker when both processes share a processor.
    os.sched_setaffinity(0, {ctypes.CDLL(None).sched_getcpu()})
    child = os.fork()
    if not child:
        ptrace(traceme, 0, 0, 0)
        os.execv(command[0], command)
    # The first stop is at the exec, and the second at the test's own request.
    os.waitpid(child, 0)
    ptrace(cont, child, 0, 0)
    os.waitpid(child, 0)
    with open(f"/proc/{child}/maps") as maps:
        line = next(line for line in maps if " r-xp " in line
                    and line.endswith(os.path.realpath(file) + "\n"))
    begin, offset = (int(line.replace("-", " ", 1).split()[i], 16)
                     for i in (0, 3))
    start, address, _ = text_segment(file)
    bias = begin - offset + start - address

    code = [(int(at, 16), name) for at, name in re.findall(
        r"(?m)^ +(\w+):\s+(\w+)",
        tool("llvm-objdump", "-d", "--no-show-raw-insn", file))]
    known = {at: (name, end) for (at, name), (end, _) in zip(code, code[1:])}
    steps, stack = [], []
    while True:
        at = ptrace(peek_user, child, rip, 0) - bias
        if at in known:
            name, end = known[at]
            steps.append([at, end, stack[::-1]])
            if name.startswith("call"):
                stack.append(end)
            elif name.startswith("ret") and stack:
                stack.pop()
        ptrace(step, child, 0, 0)
        if not os.WIFSTOPPED(os.waitpid(child, 0)[1]):
            break
    with open(file + ".trace", "w") as out:
        json.dump(steps, out)


def show(args):
    with open(args.file + ".trace") as saved:
        steps = json.load(saved)
    path = args.path or os.path.realpath(args.file)
    start, address, size = text_segment(args.file)
    symbols = sorted((int(at, 16), name) for at, name in re.findall(
        r"(?m)^(\w+) [tT] (.*)$", tool("llvm-nm", "-C", args.file)))
    fields = args.fields.split(",")
    biases = [int(bias, 16) for bias in args.load.split(",")]

    def head(pid, rest):
        parts = {"comm": f"{args.comm:>16} ", "tid": f"{pid:5} ",
                 "pid": f"{pid:5}/{pid:<5} ", "cpu": "[001] ",
                 "time": "13738.787407: ", **rest}
        return "".join(parts.get(field, "") for field in fields + ["record"])

    def frame(at, shown):
        begin, name = symbols[bisect.bisect(symbols, (at, "~")) - 1]
        symbol = f"{name.split('(')[0]}+{at - begin:#x}"
        return (f"{shown:16x}" + f" {symbol}" * ("sym" in fields)
                + f" ({path})" * ("dso" in fields))

    for pid, bias in enumerate(biases if args.mmap else [], 100):
        skip = address % args.page
        identity = f"<{args.build_id}>" if args.build_id else "fe:00 53 0"
        print(head(pid, {"record": f"PERF_RECORD_MMAP2 {pid}/{pid}: "
                         f"[{bias + address - skip:#x}({size + skip:#x}) @ "
                         f"{start - skip:#x} {identity}]: r-xp {path}"}))

    taken = [(at, to) for (at, end, _), (to, _, _) in zip(steps, steps[1:])
             if to != end]
    if args.branches:
        steps = [[taken[i][1], i, []] for i in range(16, len(taken), 16)]
    for number, (at, newest, stack) in enumerate(steps):
        process = number * len(biases) // len(steps)
        bias = biases[process]
        line = head(100 + process, {"period": "    250000 ",
                                    "event": f"{args.event}: "})
        if args.chains:
            stack = [back - args.chains + 1 for back in stack]
            print(line.lstrip(), *("\t" + frame(one, one - address + start)
                                   for one in [at, *stack]), sep="\n")
            line = ""
        else:
            line += " " + frame(at, at + bias)
        if args.branches:
            dso = f"({path})" * ("dso" in fields)
            line += "".join(f" {a + bias:#x}{dso}/{b + bias:#x}{dso}/P/-/-/0 "
                            for a, b in taken[newest - 16:newest + 1][::-1])
        print(line)


parser = argparse.ArgumentParser()
add = parser.add_argument
add("verb")
add("file")
add("command", nargs="*")
add("--fields", default="comm,tid,time,period,event,sym,dso")
add("--load", default="0x55e9eb8c0000", help="a bias for each process")
add("--page", type=int, default=4096)
add("--comm", default="app")
add("--event", default="cpu-clock")
add("--path")
add("--build-id")
add("--mmap", action="store_true")
add("--branches", action="store_true")
add("--chains", type=int, help="1 by frame pointers, 2 by an unwinder")
args = parser.parse_args()
if args.verb == "run":
    run(args.file, args.command)
else:
    show(args)
