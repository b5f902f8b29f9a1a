# Reads PAGE RANK LINK..., and gives each linked page an equal share of the rank.
BEGIN { FS = OFS = "\t"; OFMT = CONVFMT = "%.17g" }
{
  links = ""
  for (i = 3; i <= NF; i++) {
    print $i, "share", $2 / (NF - 2)
    links = links OFS $i
  }
  print $1, "page", $2 links
}
