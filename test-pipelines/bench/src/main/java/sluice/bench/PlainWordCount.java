package sluice.bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Counts the words of {@code in/a} into {@code out}, by a parallel stream and without sluice. */
final class PlainWordCount {
  private PlainWordCount() {}

  static void main() throws IOException {
    try (Stream<String> lines = Files.lines(Path.of("in", "a"))) {
      Map<String, Long> counts =
          lines
              .parallel()
              .flatMap(line -> Stream.of(line.split(" ", -1)))
              .collect(groupingBy(Function.identity(), counting()));
      Files.write(
          Path.of("out"),
          new TreeMap<>(counts)
              .entrySet().stream().map(count -> count.getKey() + "\t" + count.getValue()).toList());
    }
  }
}
