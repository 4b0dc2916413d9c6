# One feature: arithmetic on an array, with no input and no text.
BEGIN {
  for (i = 0; i < 1000; i++) heat[i] = i % 17
  for (round = 0; round < 2200; round++)
    for (i = 1; i < 999; i++) heat[i] = (heat[i - 1] + heat[i + 1]) / 2
  print heat[500]
  exit
}
