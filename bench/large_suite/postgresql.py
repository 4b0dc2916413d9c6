"""PostgreSQL 15's server. A control: nothing may be tuned on it.

An unoptimised build in the source folder supplies the clients, the shared
files and an empty cluster. Every server finds them by its configured prefix.
"""

from harness.recipe import BuildSystem

from ..recipes import SuiteRecipe
from ..workloads import Pair, Service, Workload

# Debian's makefiles install outside a prefix that does not say "postgres".
_BIN = '"$SOURCE"/postgres/bin'
_ADDRESS = '--host=127.0.0.1 --port="$PORT"'

_PREPARE = [
    './configure CC=clang-22 CFLAGS=-O0 --prefix="$PWD/postgres" '
    "--without-readline --without-zlib",
    'make -j"$(nproc)" install && make -C src/test/regress',
    "postgres/bin/initdb --no-locale --encoding=UTF8 --no-sync cluster",
    "mkdir regress && cp src/test/regress/pg_regress src/test/regress/*.so "
    "regress",
    "find src -name '*.[oa]' -delete -o -name objfiles.txt -delete",
]

_REGRESS = (
    f'"$SOURCE"/regress/pg_regress {_ADDRESS} --bindir={_BIN} '
    '--dlpath="$SOURCE"/regress --inputdir="$SOURCE"/src/test/regress '
    '--outputdir="$STATE"/results '
    '--schedule="$SOURCE"/src/test/regress/parallel_schedule')
_PGBENCH = f"{_BIN}/pgbench {_ADDRESS} postgres >/dev/null"
_PSQL = f"{_BIN}/psql {_ADDRESS} -XqAt -v ON_ERROR_STOP=1 postgres"


def _server(settings: str, client: str, *files: str) -> Workload:
    return Workload(
        "-D $STATE/cluster -h 127.0.0.1 -p $PORT -k $STATE -c fsync=off "
        + settings, files, before='cp -a "$SOURCE"/cluster "$STATE"',
        service=Service(f"{_BIN}/pg_isready {_ADDRESS}", client,
                        'kill -INT "$(head -1 "$STATE"/cluster/*.pid)"'))


RECIPE = SuiteRecipe(
    "postgresql", "postgresql-15", prepare=_PREPARE,
    build_system=BuildSystem(
        'cp -a "$SOURCE"/src "$SOURCE"/config* "$SOURCE"/*Makefile* . && '
        'make -j"$JOBS" -C src/backend CC="$CC" COPT="$CFLAGS" '
        'LDFLAGS_EX="$LDFLAGS"',
        objects=["src/backend/**/*.o", "src/timezone/*.o", "src/*/*_srv.a"]),
    # With fewer, indirect calls can lose targets.
    instrumenting=["-mllvm", "-vp-counters-per-site=8"],
    libraries=["-Wl,--export-dynamic", "-lm", "-ldl", "-lpthread"],
    needs=["bison", "clang-22", "flex", "perl"],
    workloads=Pair(
        _server("", f"{_REGRESS} | grep 'tests passed'; {_PGBENCH} -i -s 4; "
                    f"{_PGBENCH} -t 10000; {_PGBENCH} -S -t 30000"),
        # With whole tables as samples, every run has the same plans.
        _server("-c autovacuum=off -c max_parallel_workers_per_gather=0 "
                "-c default_statistics_target=1000",
                f"{_PSQL} -f load.sql; "
                f"{_PGBENCH} --random-seed=1 -n -t 2000 -f order.sql; "
                f"{_PSQL} -f analyse.sql",
                *(f"postgresql/{name}.sql"
                  for name in ["load", "order", "analyse"]))),
    overlap=False, as_root=False)
