"""Usage: spoil.py PROFILE. Saves a text profile in odd and damaged forms.

Those in same/ must act as PROFILE does. Each in bad/ must be refused, with the
words in the file of that name in why/.
"""
import gzip
import pathlib
import subprocess
import sys

text = pathlib.Path(sys.argv[1]).read_bytes()
for folder in "same", "bad", "why":
    pathlib.Path(folder).mkdir()


def encode(*flags):
    subprocess.run(["llvm-profdata", "merge", "--sample", sys.argv[1], *flags,
                    "-o", "encoded"], check=True)
    return pathlib.Path("encoded").read_bytes()


def bad(name, why, content=None):
    pathlib.Path("why", name).write_text(why)
    if content is not None:
        pathlib.Path("bad", name).write_bytes(content)
    return pathlib.Path("bad", name)


raw, extensible = encode("--binary"), encode("--extbinary")
compressed = encode("--extbinary", "--compress-all-sections")
edited = text.replace(b" seldom:", b"\tseldom:").replace(b"\n", b" \r\n")
pathlib.Path("same/edited, with a mark").write_bytes(b"\xef\xbb\xbf" + edited)
pathlib.Path("same/raw").write_bytes(raw)
pathlib.Path("same/compressed").write_bytes(compressed)

bad("utf-16", "save it as UTF-8", text.decode().encode("utf-16"))
bad("gzip", "unpack it", gzip.compress(text))
bad("commas", "line 2: expected call", text.replace(b" seldom:", b",seldom:"))
bad("cut-raw", "cut short", raw[:-3])
bad("cut-extensible", "cut short", extensible[:-1])
bad("flipped", "damaged", compressed[:-9] + bytes(4) + compressed[-5:])
bad("joined", "join profiles with", extensible * 2)
bad("perf.data", "'linktune import'", b"PERFILE2" + bytes(96))
bad("folder", "Is a directory").mkdir()
bad("dangling", "No such file").symlink_to("nowhere")

DEEP = 10000
bad("deep-text", "limit of 1000", b"f:1:1\n" + b"".join(
    b" " * depth + b"1: f:1\n" for depth in range(1, DEEP)))
# A header, an empty summary, and one name. Each level has a total of 1, no
# lines, and one call.
start = raw[:10] + bytes(6)
bad("deep-raw", "limit of 1000", start + b"\1f\0" + b"\1\0"
    + bytes([1, 0, 1, 1, 0, 0]) * DEEP + bytes([1, 0, 0]))
bad("many-names", "cut short", start + b"\xff" * 7 + b"\1f\0")
with bad("large", "over the limit of 1024 MiB").open("wb") as sparse:
    sparse.truncate(2**30 + 1)
