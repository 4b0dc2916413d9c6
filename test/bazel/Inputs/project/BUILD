# scripts/test-bazel copies the sources from test/lto/Inputs.

cc_library(
    name = "mix",
    srcs = ["mix.c"],
)

cc_binary(
    name = "app",
    srcs = ["main.c"],
    deps = [":mix"],
)
