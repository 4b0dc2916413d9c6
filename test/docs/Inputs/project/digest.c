unsigned digest(unsigned Sum, unsigned Byte) {
  return Byte == '/' ? Sum >> 1 : Sum * 31 + Byte;
}
