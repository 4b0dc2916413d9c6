"""Linktune's benchmark. See docs/reference/benchmark.md."""
