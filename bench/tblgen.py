"""The large program: llvm-tblgen with all its back ends, on LLVM's targets.

It is no part of the suite, because each column compiles it for many minutes.
"""

from .recipes import Recipe
from .workloads import Pair, Workload

# The part of the Support library that it links.
_SUPPORT = """
    ABIBreak APFloat APInt CodeGenCoverage CommandLine ConvertUTF
    ConvertUTFWrapper CrashRecoveryContext Debug DebugCounter Errno Error
    ErrorHandling ExtensibleRTTI FoldingSet FormatVariadic FormattedStream
    GraphWriter InitLLVM IntEqClasses JSON LEB128 MD5 ManagedStatic MemAlloc
    MemoryBuffer NativeFormatting Optional Path PrettyStackTrace Process
    Program RISCVISAUtils RandomNumberGenerator Regex ScopedPrinter Signals
    Signposts SmallPtrSet SmallVector SourceMgr Statistic StringExtras
    StringMap StringRef StringSaver Threading Timer ToolOutputFile Twine
    TypeSize Unicode VirtualFileSystem Watchdog WithColor YAMLParser
    raw_ostream regcomp regerror regexec regfree regstrlcpy xxhash""".split()

# What CMake would find on Linux and write to config.h, which is the one
# generated header that llvm-19-dev lacks.
_FEATURES = """
    DLFCN_H DLOPEN ERRNO_H FCNTL_H FUTIMENS GETPAGESIZE GETRLIMIT GETRUSAGE
    ISATTY MALLINFO2 POSIX_SPAWN PREAD PTHREAD_H PTHREAD_MUTEX_LOCK
    PTHREAD_RWLOCK_INIT SETRLIMIT SIGALTSTACK SIGNAL_H STRERROR_R
    STRUCT_STAT_ST_MTIM_TV_NSEC SYSCONF SYS_IOCTL_H SYS_MMAN_H SYS_PARAM_H
    SYS_RESOURCE_H SYS_STAT_H SYS_TIME_H SYS_TYPES_H TERMIOS_H
    UNISTD_H""".split()
_CONFIG = [*(f"-DHAVE_{feature}=1" for feature in _FEATURES),
           "-DLLVM_ENABLE_CRASH_DUMPS=0",
           "-DLLVM_WINDOWS_PREFER_FORWARD_SLASH=0", '-DBUG_REPORT_URL=""',
           '-DPACKAGE_NAME="LLVM"', '-DPACKAGE_VERSION="19"']


def _selector(target: str) -> Workload:
    """Generates the tables of a target's instruction selector."""
    folder = f"llvm/lib/Target/{target}"
    return Workload("-gen-dag-isel -omit-comments -I llvm/include "
                    f"-I {folder} {folder}/{target}.td")


RECIPE = Recipe(
    "tblgen", "llvm-toolchain-19",
    ["llvm/utils/TableGen/**/*.cpp", "llvm/lib/TableGen/*.cpp",
     "llvm/lib/CodeGenTypes/*.cpp",
     *(f"llvm/lib/Support/{name}.c*" for name in _SUPPORT)],
    prepare=["echo '#include \"llvm/Config/llvm-config.h\"' "
             ">llvm/include/llvm/Config/config.h"],
    cflags=["-Illvm/include", "-Illvm/utils/TableGen",
            "-I/usr/include/llvm-19", "-DNDEBUG", "-fno-exceptions",
            "-fno-rtti", *_CONFIG],
    libraries=["-lm", "-ldl", "-lpthread"],
    cxx=True, needs=["llvm-19-dev"],
    workloads=Pair(_selector("AArch64"), _selector("X86")))
