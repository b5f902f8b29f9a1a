package sluice.io.block;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DelimiterMarksTest {
  private final DelimiterMarks marks = new DelimiterMarks();

  @Test
  void classifiesEveryByteAtEveryOffset() {
    for (int value = 0; value <= 0xFF; value++) {
      for (int offset = 0; offset < 70; offset++) {
        byte[] text = new byte[70];
        Arrays.fill(text, (byte) 'a');
        text[offset] = (byte) value;
        assertMatchesPlainLoop(text, 0, text.length, offset % 2 == 0 ? ',' : '\t');
      }
    }
  }

  @Property(seed = "3", tries = 300)
  void matchesPlainLoopOnAnyRange(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] text = new byte[random.nextInt(300)];
    random.nextBytes(text);
    int from = random.nextInt(text.length + 1);
    int separator = ",;|\t\1:".charAt(random.nextInt(6));
    assertMatchesPlainLoop(text, from, random.nextInt(from, text.length + 1), separator);
  }

  private void assertMatchesPlainLoop(byte[] text, int from, int to, int separator) {
    long[] expected = new long[2 * ((to - from) / Long.SIZE + 1)];
    boolean hasSpecialBytes = false;
    for (int offset = 0; offset < to - from; offset++) {
      int value = text[from + offset] & 0xFF;
      boolean isLineEnd = value == '\n' || value == '\r';
      expected[2 * (offset / Long.SIZE)] |= isLineEnd || value == '"' ? 1L << offset : 0;
      expected[2 * (offset / Long.SIZE) + 1] |= isLineEnd || value == separator ? 1L << offset : 0;
      hasSpecialBytes |=
          value == '\\' || value == 0xEF || (value < 16 && !isLineEnd && value != separator);
    }
    marks.mark(text, from, to, separator);
    assertThat(Arrays.copyOf(marks.words, expected.length)).isEqualTo(expected);
    assertThat(marks.hasSpecialBytes).isEqualTo(hasSpecialBytes);
  }
}
