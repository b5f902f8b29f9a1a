# Adds up each page's shares, and writes PAGE RANK LINK... for the next round.
BEGIN { FS = OFS = "\t" }
function finish(rank) {
  rank = 0.15 + 0.85 * shares
  if (rank - old > 0.001 || old - rank > 0.001) moved++
  printf "%s\t%.6f%s\n", page, rank, links
}
# The empty text makes awk compare pages as text, so that 1 and 1.0 differ.
NR == 1 || $1 "" != page {
  if (NR > 1) finish()
  page = $1 ""; shares = old = 0; links = ""
}
$2 == "share" { shares += $3 }
$2 == "page" {
  old = $3
  for (i = 4; i <= NF; i++) links = links OFS $i
}
END {
  if (NR > 0) finish()
  print "reporter:counter:pagerank,moved," moved + 0 >"/dev/stderr"
}
