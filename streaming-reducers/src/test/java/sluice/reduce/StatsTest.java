package sluice.reduce;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.testing.Call.decodeText;
import static sluice.testing.Call.pickRandom;
import static sluice.testing.Call.runStage;
import static sluice.testing.RandomReductions.combineAtRandom;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.testing.RandomReductions;

class StatsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          stats count,sum,mean,min,max,stddev,p25 | a→1¶a→ +4 ¶a→¶b→¶c→.5  | a→2→5→2.5→1→4→2.1213203435596424→1.75¶b→0→→→→→→¶c→1→0.5→0.5→0.5→0.5→→0.5¶
          stats p0,median,p100 --approx           | a→-3¶a→0¶a→7¶b→12345.6 | a→-3→0→7¶b→12345.6→12345.6→12345.6¶
          stats sum,median --decimal-comma        | a→1,5¶a→2              | a→3.5→1.75¶
          """)
  void producesExpectedOutput(String command, String input, String expected) {
    assertThat(runStage(command, decodeText(input)).requireOutput())
        .isEqualTo(decodeText(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          stats median | k→\\sluice:stats[exact]:1:3,3,9,-1,2; | 1 | lacks some of its chunks
          stats mean   | k→1→2                                 | 1 | --keys
          stats p101   |                                       | 2 | from 0 to 100
          """)
  void rejectsInvalidInput(String command, String input, int status, String message) {
    runStage(command, decodeText(input)).assertFailure(status, message);
  }

  @Test
  void stateHasMomentsThatItsOwnStatisticsDoNotNeed() {
    String state = runStage("stats min --partial", "k\t1\nk\t3\n").requireOutput();
    assertThat(runStage("stats sum,max,stddev", state).requireOutput())
        .isEqualTo("k\t4\t3\t1.4142135623730951\n");
  }

  /** The keys are unsorted and the scales vary, so that the batch kernels must rescale. */
  @Property(seed = "5", tries = 40)
  void columnsOfUnsortedPipeMatchPlainLoop(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder input = new StringBuilder();
    Map<String, BigDecimal[]> expected = new TreeMap<>();
    for (int row = 0; row < 1500; row++) {
      String key = "k" + random.nextInt(5);
      BigDecimal[] values = new BigDecimal[3];
      Arrays.setAll(
          values,
          _ -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(1, 64), random.nextInt(9)));
      input.append(formatRow(key, values));
      expected.merge(
          key, values, (a, b) -> new BigDecimal[] {a[0].min(b[0]), a[1].max(b[1]), a[2].add(b[2])});
    }
    StringBuilder output = new StringBuilder();
    expected.forEach((key, results) -> output.append(formatRow(key, results)));
    assertThat(runStage("stats min(2),max(3),sum(4)", input.toString()).requireOutput())
        .isEqualTo(output.toString());
  }

  private static String formatRow(String key, BigDecimal[] numbers) {
    return Stream.of(numbers)
        .map(number -> number.stripTrailingZeros().toPlainString())
        .collect(Collectors.joining("\t", key + "\t", "\n"));
  }

  @Test
  void rejectsStateInLaterCellOfUnsortedPipe() {
    runStage("stats count,sum(2)", "b\t1\t1\na\t1\t1\nc\t1\t\\sluice:sum:1:2\nb\t1\t1\n")
        .assertFailure(1, "--keys");
  }

  /** Stored states must stay readable, so their bytes are pinned. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          stats stddev        | \\sluice:stats:1:3,3,9,-1,2                  | k→1.7320508075688772¶
          stats median        | \\sluice:stats[exact]:1:3,3,9,-1,2;1:-1\\n2:2 | k→2¶
          stats p100 --approx | \\sluice:stats[approx]:1:3,3,9,-1,2;1:n0\\n2:p69 | k→2¶
          """)
  void writesAndReadsStatesOfVersion1(String reducer, String state, String result) {
    assertThat(runStage(reducer + " --partial", "k\t2\nk\t-1\nk\t2\n").requireOutput())
        .isEqualTo("k\t" + state + "\n");
    assertThat(runStage(reducer, "k\t" + state).requireOutput()).isEqualTo(decodeText(result));
    runStage(reducer + " --skip-bad 9", "k\t" + state.replaceFirst(":1:", ":1:!"))
        .assertFailure(1, "damaged");
  }

  @Property(seed = "5", tries = 300)
  void quantilesMatchSortedReference(@ForAll long seed) {
    Random random = new Random(seed);
    RandomReductions.Case testCase = RandomReductions.ofQuantiles(random);
    String bounded = testCase.reducer() + " --memory " + pickRandom(random, "1k", "4k", "8k", "1m");
    testCase.assertResult(runStage(bounded, testCase.getInput()));
    testCase.assertResult(
        runStage(
            testCase.reducer(), combineAtRandom(testCase.reducer(), testCase.lines(), random)));
  }
}
