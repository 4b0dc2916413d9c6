"""Stands in for rules_python, which Bazel's own tools load."""

py_binary = native.py_binary
py_test = native.py_test
