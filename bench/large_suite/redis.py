"""Redis 7.0, with the system's jemalloc as in Debian's package."""

from functools import partial

from harness.recipe import BuildSystem

from ..recipes import SuiteRecipe
from ..workloads import Pair, Service, Workload, shop

_SERVER = "--bind 127.0.0.1 --port $PORT --dir $STATE --save ''"
_CLI = 'redis-cli -h 127.0.0.1 -p "$PORT"'


def _service(client: str) -> Service:
    return Service(f"{_CLI} ping", client, f"{_CLI} shutdown nosave",
                   live=True)


# The default tests, as they are and then pipelined over many keys.
_BENCHMARK = 'redis-benchmark -h 127.0.0.1 -p "$PORT" -q >/dev/null'
_TRAIN = (f"{_BENCHMARK} -n 20000; {_BENCHMARK} -n 200000 -P 16 -r 100000; "
          f"{_CLI} ping")

RECIPE = SuiteRecipe(
    "redis", "redis",
    build_system=BuildSystem(
        'cp -a "$SOURCE"/. . && make -j"$JOBS" -C src DEBUG= DEBUG_FLAGS= '
        "OPTIMIZATION= USE_SYSTEM_JEMALLOC=yes USE_SYSTEMD=no redis-server",
        objects=["src/*.o", "deps/**/*.a"]),
    libraries=["-rdynamic", "-ljemalloc", "-lm", "-ldl", "-pthread", "-lrt"],
    needs=["libjemalloc-dev", "pkg-config", "procps", "redis-tools"],
    workloads=Pair(
        Workload(_SERVER, service=_service(_TRAIN)),
        Workload(_SERVER, ("redis/client.py",),
                 partial(shop.commands, 120000),
                 service=_service('python3 client.py "$PORT" input'))),
    # The server is also the checker of files, under other names.
    tests='cp -a "$SOURCE"/. . && '
          "ln -s /usr/bin/redis-cli /usr/bin/redis-benchmark src && "
          "for name in server check-aof check-rdb; do "
          'ln -s "$PROGRAM" src/redis-$name; done && '
          './runtest --clients "$JOBS" --dont-clean',
    overlap=False)
