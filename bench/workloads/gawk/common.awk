# What the gawk workloads share: a checksum of all that they would print.
BEGIN { for (code = 32; code < 127; code++) Ord[sprintf("%c", code)] = code }

function note(text,    n) {
  n = length(text)
  Sum = (Sum * 31 + n + Ord[substr(text, 1 + Sum % (n + 1), 1)]) % 1000000007
}
