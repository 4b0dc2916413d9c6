# Cleans a shop's orders, and draws up its accounts.
BEGIN { FS = ","; OFS = "\t" }

function trim(text) { sub(/^ +/, "", text); return text }

function weekday(year, month, day) {
  if (month < 3) { month += 12; year-- }
  return (day + int(13 * (month + 1) / 5) + year + int(year / 4)) % 7
}

function money(amount,    digits, result) {
  digits = sprintf("%d", amount)
  while (length(digits) > 3) {
    result = "," substr(digits, length(digits) - 2) result
    digits = substr(digits, 1, length(digits) - 3)
  }
  return digits result
}

{
  split($2, date, "-")
  customer = tolower(trim($3))
  amount = $5 * substr($6, 2)
  if ($7 == "refund") amount = -amount
  else if ($7 == "open") { owed[customer] += amount; next }
  sales[date[1]][date[2] + 0] += amount
  days[weekday(date[1], date[2], date[3])]++
  sold[$4] += $5
}

/urgent|ref #[0-9]+/ {
  $8 = gensub(/ref #([0-9]+)/, "[\\1]", 1, $8)
  note($0)
}

amount > 1500 {
  large[++larges] = amount
  for (n = split($8, words, " "); n > 0; n--) topics[words[n]]++
  note(customer ": " money(amount))
}

END {
  for (year = 2010; year in sales; year++)
    for (month = 1; month <= 12; month++) note(money(sales[year][month]))
  n = asorti(owed, names)
  for (i = 1; i <= n; i++) note(sprintf("%-30s %10.2f", names[i], owed[names[i]]))
  asort(large)
  print large[int(larges / 2)], length(sold), length(topics), days[0], Sum
}
