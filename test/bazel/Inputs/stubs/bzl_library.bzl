"""Stands in for bazel_skylib, which the Java toolchains load."""

def bzl_library(**_):
    pass
