# Summarises a web server's log.
function extension(path) {
  return match(path, /\.[a-z]+$/) ? substr(path, RSTART + 1) : "page"
}

function by_count(key1, count1, key2, count2) {
  if (count1 != count2) return count2 - count1
  return key1 < key2 ? -1 : key1 > key2
}

{
  hits[$1]++
  bytes[extension($5)] += $7
  hour = substr($3, 12, 2) + 0
  seconds[hour] += $8
  squares[hour] += $8 * $8
  count[hour]++
  for (i = 9; i <= NF; i++) agents[toupper($i)]++
}

$6 >= 400 { errors[$6, $4]++; note(sprintf("%-15s %3d %s", $1, $6, $5)) }

$5 ~ /\?.*=/ {
  n = split(substr($5, index($5, "?") + 1), pairs, "&")
  for (i = 1; i <= n; i++) {
    split(pairs[i], pair, "=")
    if (!(pair[1] in largest) || pair[2] > largest[pair[1]])
      largest[pair[1]] = pair[2]
  }
}

$4 != "GET" && $8 > 0.05 {
  gsub(/[0-9]+/, "N", $5)
  $2 = "-"
  note($0)
}

END {
  for (hour = 0; hour < 24; hour++) {
    mean = seconds[hour] / count[hour]
    note(sprintf("%.4f %.4f", mean, sqrt(squares[hour] / count[hour] - mean ^ 2)))
  }
  PROCINFO["sorted_in"] = "by_count"
  for (key in hits) note(key " " hits[key])
  for (key in agents) note(key agents[key])
  PROCINFO["sorted_in"] = "@ind_str_asc"
  for (key in largest) note(key "=" largest[key])
  for (key in errors) note(errors[key])
  for (key in bytes) print key, bytes[key]
  print NR, Sum
}
