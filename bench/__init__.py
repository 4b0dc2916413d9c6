"""Linktune's benchmark. docs/reference/benchmark.md gives the method and the usage."""
