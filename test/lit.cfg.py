"""Configures lit. Tests name the tools of one LLVM version without a suffix:
clang, clang++, ld.lld, opt, FileCheck, split-file, not, and linktune.

--param target=aarch64 has Clang build for that processor, and runs the
programs under QEMU. --param thorough='N...' names the versions of LLVM that
get the costly tests; the default is the newest."""

import os
import shutil
import subprocess
import sys

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]

config.name = f"Linktune-{config.llvm_major}"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".test"]
config.excludes = ["Inputs", "example", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_root, "test")
config.environment["PATH"] = os.pathsep.join([
    os.path.join(config.build_root, "bin"),
    config.llvm_tools,
    # Where conda-forge has FileCheck and its like.
    os.path.join(os.path.dirname(config.llvm_tools), "libexec", "llvm"),
    config.environment["PATH"],
])

config.available_features.add(f"llvm-{config.llvm_major}")
config.available_features.update(
    f"llvm-{version}+" for version in config.llvm_versions
    if int(version) <= int(config.llvm_major))
thorough = lit_config.params.get("thorough", config.llvm_versions[0])
if config.llvm_major in thorough.split():
    config.available_features.add("thorough")
if config.llvm_tools == f"/usr/lib/llvm-{config.llvm_major}/bin":
    config.available_features.add("debian-llvm")

plugin = os.path.join(config.build_root, "lib", "linktune",
                      f"Linktune-{config.llvm_major}.so")
config.substitutions += [
    ("%opt", f"opt -load-pass-plugin='{plugin}'"),
    ("%plugin", f"'{plugin}'"),
    ("%cflags", "$(linktune config --cflags)"),
    ("%ldflags", "$(linktune config --ldflags)"),
    ("%{inputs}", os.path.join(config.test_source_root, "lto", "Inputs")),
    ("%{build-root}", f"'{config.build_root}'"),
    ("%{major}", config.llvm_major),
    ("%python", f"'{sys.executable}'"),
]

# For the tests that run the commands of docs/guide.
docs = os.path.join(config.test_source_root, "docs", "Inputs")
config.substitutions += [
    ("%{guide}", f"'{sys.executable}' '{docs}/guide.py'"),
    ("%{guide-project}", f"rm -rf %t && cp -r '{docs}/project' %t && cd %t"),
]

# A Rust that is built on the LLVM under test: one that came with that LLVM, or
# else Debian's.
rustc = shutil.which("rustc", path=f"{config.llvm_tools}:/usr/bin")
if rustc:
    if f"LLVM version: {config.llvm_major}." in subprocess.check_output(
            [rustc, "-vV"], text=True):
        config.available_features.add("rust")
    config.environment.update(
        RUSTC=rustc, CARGO_NET_OFFLINE="true",
        CARGO_HOME=os.path.join(config.test_exec_root, "rust", "home"))
    config.substitutions += [
        ("%{cargo}", os.path.join(os.path.dirname(rustc), "cargo")),
        ("%{rustc}", rustc),
    ]

if shutil.which("qemu-x86_64"):
    config.available_features.add("qemu")
# Debian's cross libraries, which Clang finds by the target's name.
aarch64_root = "/usr/aarch64-linux-gnu"
aarch64_flags = "--target=aarch64-linux-gnu"
qemu = shutil.which("qemu-aarch64")
if qemu and os.path.exists(os.path.join(aarch64_root, "lib/libstdc++.so.6")):
    config.available_features.add("aarch64")
config.substitutions += [
    ("%{aarch64-flags}", aarch64_flags),
    ("%{qemu-aarch64}", f"qemu-aarch64 -L {aarch64_root}"),
]

# The processor that the tests' programs are for.
target = lit_config.params.get("target", config.processor)
config.available_features.add(f"target={target}")
if target == config.processor == "x86_64":
    config.available_features.add("x86_64")
config.substitutions += [
    ("%{target}", target),
    # Comes before a Clang whose program must run without QEMU.
    ("%{on-host}", "env -u CCC_OVERRIDE_OPTIONS"),
]
if target != config.processor:
    if target != "aarch64" or "aarch64" not in config.available_features:
        lit_config.fatal("the only other target is aarch64, which needs the "
                         "packages in scripts/test-packages.txt")
    config.name += f"-{target}"
    config.environment.update(
        # Clang's driver silently puts this before its arguments.
        CCC_OVERRIDE_OPTIONS=f"#^{aarch64_flags}",
        LD_PRELOAD=os.path.join(config.test_exec_root,
                                "LinktuneRunForeign.so"),
        LINKTUNE_QEMU=qemu, QEMU_LD_PREFIX=aarch64_root)
    config.test_exec_root = os.path.join(config.test_exec_root, target)

# Another supported LLVM, for the tests that mix two.
for other in config.llvm_versions:
    if other != config.llvm_major and shutil.which(f"ld.lld-{other}"):
        config.available_features.add("other-llvm")
        config.substitutions += [("%{other-lld}", f"ld.lld-{other}"),
                                 ("%{other-clang}", f"clang-{other}")]
        break
config.recursiveExpansionLimit = 8
