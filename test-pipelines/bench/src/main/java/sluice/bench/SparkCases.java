package sluice.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The benchmarks of {@code -engine spark}, beside Spark's own APIs. Both times include startup. */
final class SparkCases {
  /** The settings of both sides, as flags of {@code sluice run}. */
  static final String SETTINGS =
      "-master 'local[*]' -D spark.driver.memory=4g -D spark.ui.enabled=false"
          + " -D spark.driver.host=127.0.0.1 -D spark.driver.bindAddress=127.0.0.1";

  /** Starts the JVM directly, with spark-submit's options and the collector of sluice's driver. */
  private static final String PEER =
      "java -Xmx4g -XX:+UseParallelGC -Dspark.log.level=WARN"
          + " --add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED"
          + " --sun-misc-unsafe-memory-access=allow"
          + " --add-opens=java.base/{java.{lang,lang.invoke,io,net,nio,util,util.concurrent},sun.nio.{ch,cs},sun.util.calendar}=ALL-UNNAMED "
          + SETTINGS.replace("-master ", "-Dspark.master=").replace("-D ", "-D")
          + " -cp \"$LIB/spark/classes:$LIB/spark/dependency/*\" sluice.bench.SparkPeer ";

  private static final Set<String> QUERY_NAMES =
      Set.of("h2o-1", "h2o-3", "tpch-1", "tpch-12", "json-revenue");

  private SparkCases() {}

  static List<Case> listAll() {
    Stream<Case> queries =
        PublicCases.listTextCases().stream()
            .filter(query -> QUERY_NAMES.contains(query.name))
            .map(SparkCases::newQueryCase);
    return Stream.concat(queries, Stream.of(newWordCountCase())).toList();
  }

  private static Case newQueryCase(Case query) {
    List<String> statements = new ArrayList<>();
    query.datasets.forEach(data -> statements.add(Table.of(data).formatSparkView()));
    // sluice sorts each part, and so needs no range partitioning either.
    statements.add(query.sql.replace("ORDER BY", "SORT BY"));
    return toSparkCase(query)
        .withCommand(Tool.SPARK_SQL, PEER + "sql " + Shell.quoteAll(statements));
  }

  private static Case newWordCountCase() {
    Case local = UserCodeCases.newPythonCase();
    Case job = toSparkCase(local).withSizeDivisor(local.sizeDivisor);
    local.files.forEach(job::withFile);
    List<String> arguments =
        List.of("pipe", UserCodeCases.MAPPER_COMMAND, UserCodeCases.REDUCER_COMMAND);
    return job.withCommand(Tool.RDD_PIPE, PEER + Shell.quoteAll(arguments));
  }

  /** Returns {@code local} with no peers, and with Spark as the engine of {@code sluice run}. */
  private static Case toSparkCase(Case local) {
    Case job = new Case("spark-" + local.name, local.datasets.getFirst());
    local.datasets.stream().skip(1).forEach(job::withTable);
    return job.withDescription(local.description)
        .withCommand(Tool.RUN, local.getCommand(Tool.SPARK));
  }
}
