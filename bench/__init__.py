"""Linktune's benchmark. See docs/reference/benchmark.md."""

# What every kind of run needs of Debian.
PACKAGES = ["bolt-22", "dpkg-dev", "hunspell-en-us", "linux-perf", "make",
            "tcl", "time", "valgrind"]
