"""Protocol Buffers 3.21's compiler. A control: nothing may be tuned on it."""

from harness.recipe import BuildSystem

from ..recipes import SuiteRecipe
from ..workloads import Pair, Workload


def _generate(folder: str, files: list[str]) -> Workload:
    return Workload(
        " ".join([f"-I {folder} -I src",
                  *(f"--{language}_out=$STATE"
                    for language in ["cpp", "java", "python", "objc"]),
                  *(f"{folder}/{file}.proto" for file in files)]),
        after='cd "$STATE" && find . -type f | sort | xargs cat | cksum')


_UNIT_TESTS = """
    any_test map_proto2_unittest map_unittest test_messages_proto2
    test_messages_proto3 unittest unittest_arena unittest_custom_options
    unittest_drop_unknown_fields unittest_embed_optimize_for
    unittest_enormous_descriptor unittest_import unittest_import_public
    unittest_mset unittest_no_field_presence unittest_optimize_for
    unittest_proto3 unittest_proto3_arena unittest_proto3_optional
    unittest_well_known_types""".split()

_MESSAGES = [
    f"datasets/google_message{number}/benchmark_message{number}{part}"
    for number, parts in [(3, 8), (4, 3)]
    for part in ["", *(f"_{index + 1}" for index in range(parts))]]

RECIPE = SuiteRecipe(
    "protoc", "protobuf",
    build_system=BuildSystem.cmake(
        "", "-Dprotobuf_BUILD_TESTS=OFF -Dprotobuf_WITH_ZLIB=OFF", "protoc",
        objects=["CMakeFiles/protoc.dir/**/*.o", "*.a"]),
    libraries=["-lpthread"], cxx=True,
    workloads=Pair(
        _generate("src", [f"google/protobuf/{name}" for name in _UNIT_TESTS]),
        _generate("benchmarks", _MESSAGES)),
    # Its unit tests link the libraries and not the program. This is the check
    # of its bootstrap test: the generated sources in the tree come out again.
    tests='"$PROGRAM" -I "$SOURCE"/src '
          "--cpp_out=dllexport_decl=PROTOBUF_EXPORT:. "
          '$(cd "$SOURCE"/src && ls google/protobuf/*.pb.cc | '
          "sed s/pb.cc/proto/) && for file in google/protobuf/*; do "
          'cmp "$file" "$SOURCE/src/$file" || exit; done',
    overlap=False)
