package sluice.bench;

import java.util.List;
import java.util.stream.Stream;

/**
 * The cases of one table of results.
 *
 * @param megabytes the default input size
 */
record Suite(String name, int megabytes, List<Case> cases) {
  static final List<String> DEFAULT_NAMES = List.of("public", "parquet", "features");

  static List<Suite> listAll() {
    List<Case> features =
        Stream.of(PipelineCases.listAll(), LogCases.listAll(), ContainerCases.listFeatureCases())
            .flatMap(List::stream)
            .toList();
    return List.of(
        new Suite("public", 1000, PublicCases.listTextCases()),
        new Suite("parquet", 1000, PublicCases.listParquetCases()),
        new Suite("features", 500, features),
        new Suite("stages", 1000, Cases.listStageCases()),
        new Suite("shapes", 1000, Cases.listInputShapeCases()),
        new Suite("user-code", 500, UserCodeCases.listAll()),
        new Suite("spark", 1000, SparkCases.listAll()));
  }

  /** Returns the part of this suite that {@code names}, of suites or of cases, select. */
  Suite select(List<String> names) {
    return new Suite(
        name,
        megabytes,
        cases.stream().filter(job -> names.contains(name) || names.contains(job.name)).toList());
  }
}
