package sluice.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static sluice.testing.Call.pickRandom;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import sluice.testing.FormatCalls;

class TextVectorsTest {
  /** The last item converts {@code text} again for fewer rows, after {@code trim} has read it. */
  @Test
  void functionsOfDecodedCellsMatchPlainLoop() {
    Random random = new Random(0);
    StringBuilder input = new StringBuilder("n,text,time\n");
    StringBuilder expected = new StringBuilder();
    for (int row = 0; row < 3000; row++) {
      int number = random.nextInt(4);
      String text = pickRandom(random, "Ab", " Ü ", "x", "", "q\"Q", "a\tB", "C:\\D", "l\nM");
      String time = LocalDateTime.of(2024, 1, 1, 0, 0, 1).plusMinutes(37L * row).toString();
      input.append("%d,\"%s\",%s\n".formatted(number, text.replace("\"", "\"\""), time));
      String cell = text.replace('\t', '␉').replace('\n', '␊');
      expected.append(
          "%d\t%s\t%s\t%s\t%s\t%d\n"
              .formatted(
                  number,
                  cell.strip(),
                  cell.toLowerCase(Locale.ROOT),
                  time.substring(0, "2024-01".length()),
                  time.substring(0, "2024-01-01T00".length()),
                  number > 1 && text.equals("x") ? 1 : 0));
    }
    String items = "text:trim,text:lower,time:month,time:hour,$n > 1 and $text = 'x'";

    assertThat(
            FormatCalls.run(List.of("csv", "--key", "n", "--value", items), input.toString())
                .requireOutput())
        .isEqualTo(expected.toString());
  }
}
