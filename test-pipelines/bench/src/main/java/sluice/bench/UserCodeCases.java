package sluice.bench;

import java.util.List;

/** The benchmarks of stages that users write, in Java and in Python. Each counts words. */
final class UserCodeCases {
  private static final String JAVA_MAPPER =
      """
      public class SplitWords extends sluice.Mapper {
        protected void map(String line, sluice.Emitter out) {
          for (String word : line.split(" ")) out.emit(word, 1);
        }
      }
      """;

  private static final String JAVA_REDUCER =
      """
      public class AddCounts extends sluice.Reducer {
        protected void reduce(String word, Iterable<String> counts, sluice.Emitter out) {
          long sum = 0;
          for (String count : counts) sum += Long.parseLong(count);
          out.emit(word, sum);
        }
      }
      """;

  private static final String PYTHON_MAPPER =
      """
      import sys

      for line in sys.stdin:
          sys.stdout.write("".join([word + "\\t1\\n" for word in line.split()]))
      """;

  private static final String PYTHON_REDUCER =
      """
      import itertools
      import sys

      pairs = (line.split("\\t") for line in sys.stdin)
      for word, group in itertools.groupby(pairs, lambda pair: pair[0]):
          print(word, sum(int(count) for _, count in group), sep="\\t")
      """;

  static final String MAPPER_COMMAND = "python3 map.py";
  static final String REDUCER_COMMAND = "python3 reduce.py";

  private UserCodeCases() {}

  static List<Case> listAll() {
    return List.of(newJavaCase(), newPythonCase());
  }

  private static Case newJavaCase() {
    return Case.ofFlags(
            "java-words", Dataset.TEXT, "-mapper", "SplitWords.java", "-reducer", "AddCounts.java")
        .withFile("SplitWords.java", JAVA_MAPPER)
        .withFile("AddCounts.java", JAVA_REDUCER)
        .withCommand(Tool.JAVA, Shell.JAVA + PlainWordCount.class.getName());
  }

  static Case newPythonCase() {
    String coreCount = String.valueOf(Runtime.getRuntime().availableProcessors());
    return Case.ofFlags(
            "python-words",
            Dataset.TEXT,
            "-files",
            "map.py,reduce.py",
            "-mapper",
            MAPPER_COMMAND,
            "-reducer",
            REDUCER_COMMAND,
            "-numReduceTasks",
            coreCount)
        .withSizeDivisor(10)
        .withFile("map.py", PYTHON_MAPPER)
        .withFile("reduce.py", PYTHON_REDUCER)
        .withPeer(Tool.SORT, MAPPER_COMMAND + " | sort -S 2G | " + REDUCER_COMMAND);
  }
}
