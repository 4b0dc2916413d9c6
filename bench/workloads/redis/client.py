"""client.py PORT FILE: sends the file's commands to Redis in pipelines, and
prints a checksum of the replies."""

import socket
import sys
import zlib

VISITS_AT_ONCE = 10


def main(port: str, path: str) -> None:
    with open(path, "rb") as file:
        visits = file.read().split(b"\n\n")
    checksum = 0
    with socket.create_connection(("127.0.0.1", int(port)), 60) as server:
        for start in range(0, len(visits), VISITS_AT_ONCE):
            server.sendall(b"\n".join(
                [*visits[start:start + VISITS_AT_ONCE], b"PING\n"]))
            replies = b""
            while not replies.endswith(b"+PONG\r\n"):
                replies += server.recv(1 << 16) or sys.exit("Redis has gone")
            if b"-ERR" in replies:
                sys.exit(replies.decode())
            checksum = zlib.crc32(replies, checksum)
    print(len(visits), checksum)


main(*sys.argv[1:])
