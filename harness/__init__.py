"""Runs commands, fetches and builds Debian's programs, and caches each step.

The benchmark, the fitting of the branch model and the test of the LLVM patches
all use this. It knows nothing of any of them.
"""
