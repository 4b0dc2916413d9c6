# Writes the bytes of ${name}.bc to ${name}.inc, as the elements of an array.

file(READ ${name}.bc digits HEX)
string(REGEX REPLACE ".." "0x\\0," bytes "${digits}")
file(WRITE ${name}.inc "${bytes}\n")
