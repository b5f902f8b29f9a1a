package sluice.bench;

import static sluice.bench.Tool.DATAMASH;
import static sluice.bench.Tool.JQ;
import static sluice.bench.Tool.MAWK;
import static sluice.bench.Tool.MILLER;

import java.util.List;
import java.util.stream.Stream;

/** The benchmarks of the stages that no public query uses, and of inputs of many shapes. */
final class Cases {
  static final String MLR = "mlr --inidx --ifs tab --onidx --ofs tab ";
  private static final String ROWS =
      formatTableScan("in/*", "k: 'TEXT', v: 'DOUBLE', u: 'TEXT', r: 'TEXT'");
  private static final String TEXTS =
      formatTableScan("in/*", "k: 'TEXT', v: 'TEXT', u: 'TEXT', r: 'TEXT'");
  private static final String LINES = formatTableScan("in/a", "line: 'TEXT'");
  private static final String TOWNS = formatTableScan("towns/a", "k: 'TEXT', n: 'TEXT'");
  static final String PRINT_SUMS = " END {for (k in s) printf \"%s\\t%.2f\\n\", k, s[k]}'";

  private Cases() {}

  static List<Case> listStageCases() {
    return Stream.of(listMapperCases(), listReducerCases(), listWriterCases())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Case> listMapperCases() {
    return List.of(
        newWordCountCase("words", Dataset.TEXT),
        Case.ofCombinable("json", Dataset.JSON, "json --key user.town --value price", "sum")
            .withDuckDbGroupBy(
                "u.town, sum(p)",
                "read_ndjson('in/a', columns={\"user\": 'STRUCT(town TEXT)', price: 'DOUBLE'}) t(u, p)")
            .withPeer(
                JQ, "jq -r '\"\\(.user.town)\\t\\(.price)\"' | mawk '{s[$1] += $2}" + PRINT_SUMS)
            .withPeer(
                MILLER,
                "mlr --ijsonl --onidx --ofs tab put '$t = $user.town' then stats1 -a sum -f price -g t"),
        Case.ofCombinable("edn", Dataset.EDN, "edn --key town --value price", "sum")
            .withPeer(MAWK, "mawk -F'[\" ]' '{s[$3] += $6}" + PRINT_SUMS),
        ContainerCases.newAvroCase(),
        Case.ofCombinable("regex", Dataset.ROWS, "regex '#[a-z]+'", "count")
            .withDuckDbGroupBy(
                "m, count(*)",
                "(SELECT unnest(regexp_extract_all(r, '#[a-z]+')) m FROM " + ROWS + ")")
            .withPeer(
                MAWK, "mawk 'match($0, /#[a-z]+/) {s[substr($0, RSTART, RLENGTH)]++}" + PRINT_SUMS)
            .withPeer(
                MILLER,
                MLR
                    + "put '$m = regextract_or_else($4, \"#[a-z]+\", \"\")' then count -g m then filter '$m != \"\"'"),
        Case.of("lookup", Dataset.ROWS, "lookup towns/a", "")
            .withTable(Dataset.TOWNS)
            .withDuckDb("SELECT * FROM " + TEXTS + " a JOIN " + TOWNS + " USING (k)")
            .withPeer(
                MAWK,
                "mawk -F'\\t' 'NR == FNR {t[$1] = $2; next} $1 in t {print $0 \"\\t\" t[$1]}' towns/a -")
            .withPeer(MILLER, MLR + "join -j 1 --lp t -f towns/a then reorder -e -f t2"),
        Case.of("sample", Dataset.ROWS, "sample 1%", "")
            .withInexactResult()
            .withDuckDb("SELECT * FROM " + TEXTS + " USING SAMPLE 1% (bernoulli)")
            .withPeer(MAWK, "mawk 'rand() < 0.01'")
            .withPeer(MILLER, MLR + "filter 'urand() < 0.01'"));
  }

  private static List<Case> listReducerCases() {
    return List.of(
        newNumericCase(
                "median-approx",
                Dataset.ROWS,
                "stats median --approx",
                "approx_quantile(v, 0.5)",
                "p50",
                "median 2")
            .withInexactResult(),
        Case.ofCombinable("distinct", Dataset.ROWS, "fields --key 1 --value 3", "distinct --count")
            .withDuckDbGroupBy("k, count(DISTINCT u)", ROWS)
            .withPeer(DATAMASH, "datamash -s -g 1 countunique 3")
            .withPeer(MILLER, MLR + "count-distinct -f 1,3 then count -g 1"),
        Case.of("collect", Dataset.ROWS, "fields --key 3 --value 1", "collect --unique")
            .withDuckDbGroupBy("u, string_agg(DISTINCT k, ',' ORDER BY k)", ROWS)
            .withPeer(DATAMASH, "datamash -s -g 3 unique 1"),
        Case.ofCombinable(
                "sessions", Dataset.ROWS, "fields --key 3 --value 2", "sessions --gap 60s")
            .withDuckDb(
                """
                SELECT u, min(v), max(v), count(*) FROM (
                  SELECT u, v, sum(pause) OVER (PARTITION BY u ORDER BY v) s FROM (
                    SELECT u, v, coalesce(v - lag(v) OVER (PARTITION BY u ORDER BY v) > 60, false)::INT pause FROM %s))
                GROUP BY u, s ORDER BY 1, 2\
                """
                    .formatted(ROWS.replace("DOUBLE", "DECIMAL(9,2)"))),
        Case.ofCombinable(
                "aggregate", Dataset.AGGREGATIONS, "fields --key 1 --value 2", "aggregate")
            .withPeer(MAWK, "mawk '{s[substr($1, 14)] += $2}" + PRINT_SUMS)
            .withPeer(DATAMASH, "datamash -s -g 1 sum 2 | cut -c 14-")
            .withPeer(MILLER, MLR + "stats1 -a sum -f 2 -g 1 | cut -c 14-"));
  }

  private static List<Case> listWriterCases() {
    // Each part would start with a header, if the columns had names.
    String cells = "fields --key 1 --value 2,3 --write ";
    return List.of(
        Case.of("write-csv", Dataset.ROWS, cells + "csv", "")
            .withoutStreamingJar()
            .withDuckDb("SELECT concat_ws(',', k, v, u) FROM " + TEXTS),
        Case.of("write-jsonl", Dataset.ROWS, cells + "jsonl --names k,v,u", "")
            .withoutStreamingJar()
            .withDuckDb("SELECT to_json({k: k, v: v, u: u}) FROM " + ROWS),
        Case.of("write-table", Dataset.ROWS, cells + "table", "").withoutStreamingJar());
  }

  static List<Case> listInputShapeCases() {
    return List.of(
        newWordCountCase("non-ascii", Dataset.CYRILLIC),
        newSumCase("long-keys", Dataset.LONG_KEYS),
        Case.of("long-keys-sort", Dataset.LONG_KEYS, "", "")
            .withDuckDb("SELECT * FROM " + TEXTS + " ORDER BY 1")
            .withCommand(Tool.SORT, "sort -S 2G in/* >out")
            .withPeer(MILLER, MLR + "sort -f 1"),
        Case.ofCombinable("wide-rows", Dataset.WIDE, "fields --key 40 --value 90", "sum")
            .withDuckDbGroupBy(
                "column39, sum(column89)", "read_csv('in/a', header=false, sep='\t')")
            .withPeer(MAWK, "mawk -F'\\t' '{s[$40] += $90}" + PRINT_SUMS)
            .withPeer(DATAMASH, "datamash -s -g 40 sum 90")
            .withPeer(MILLER, MLR + "stats1 -a sum -f 90 -g 40"),
        newSumCase("hot-key", Dataset.HOT_KEY),
        newNumericCase(
            "hot-key-median", Dataset.HOT_KEY, "stats median", "median(v)", "p50 -i", "median 2"),
        newSumCase("sorted", Dataset.SORTED).withPeer(DATAMASH, "datamash -g 1 sum 2"),
        newSumCase("small-files", Dataset.SMALL_FILES),
        newSumCase("gz", Dataset.GZ),
        newSumCase("bz2", Dataset.BZ2),
        newSumCase("xz", Dataset.XZ),
        newSumCase("xz-blocks", Dataset.XZ_BLOCKS),
        newSumCase("zst", Dataset.ZST));
  }

  private static Case newWordCountCase(String name, Dataset data) {
    return Case.ofCombinable(name, data, "words", "sum")
        .withDuckDbGroupBy(
            "w, count(*)", "(SELECT unnest(string_split(line, ' ')) w FROM " + LINES + ")")
        .withPeer(MAWK, "mawk '{for (i = 1; i <= NF; i++) s[$i]++}" + PRINT_SUMS)
        .withPeer(MILLER, "tr ' ' '\\n' | " + MLR + "count -g 1");
  }

  private static Case newSumCase(String name, Dataset data) {
    Case job = newNumericCase(name, data, "sum", "sum(v)", "sum", "sum 2");
    boolean isXz = data.getCompressor().startsWith("xz");
    if (data == Dataset.BZ2 || isXz) {
      job.commands.remove(Tool.DUCKDB);
    }
    if (isXz || data == Dataset.ZST) {
      // Hadoop has no codec for xz, and needs its native library for zstd.
      job.withoutStreamingJar();
    }
    return job.withPeer(MAWK, "mawk -F'\\t' '{s[$1] += $2}" + PRINT_SUMS);
  }

  private static Case newNumericCase(
      String name, Dataset data, String reducer, String sql, String miller, String datamash) {
    return Case.ofCombinable(name, data, "fields --key 1 --value 2", reducer)
        .withDuckDbGroupBy("k, " + sql, ROWS)
        .withPeer(DATAMASH, "datamash -s -g 1 " + datamash)
        .withPeer(MILLER, MLR + "stats1 -f 2 -g 1 -a " + miller);
  }

  static String formatTableScan(String files, String columns) {
    return "read_csv('%s', sep='\t', quote='', escape='', auto_detect=false, columns={%s})"
        .formatted(files, columns);
  }
}
