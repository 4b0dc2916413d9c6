"""Linktune's benchmark. docs/benchmark.md gives the method and the usage."""
