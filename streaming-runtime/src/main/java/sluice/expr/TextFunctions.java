package sluice.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import sluice.bytes.Backslashes;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Escapes;
import sluice.bytes.Scan;
import sluice.bytes.Slice;
import sluice.bytes.Utf8;
import sluice.error.BadRecordException;
import sluice.error.Messages;
import sluice.error.Numbers;
import sluice.types.Limits;
import sluice.types.number.Decimal;
import sluice.types.text.LowerCase;
import sluice.types.text.RegexMatcher;
import sluice.types.vector.RecordBatch;
import sluice.types.vector.RowSelection;
import sluice.types.vector.TextVector;
import sluice.types.vector.Vector;

/** The text functions. They count code points, and each invalid UTF-8 byte counts as one. */
final class TextFunctions {
  private static final int MISSING_INT = Integer.MIN_VALUE;

  private TextFunctions() {}

  /** A function of a text first argument. The result is missing if that argument is. */
  abstract static class TextFunction extends TextExpression {
    final Buffer out = new Buffer();
    private final Slice slice = new Slice();
    private final Slice cell = new Slice();
    private final Buffer decoded = new Buffer();
    private final Expression operand;

    /** Whether {@link #apply} reads the current record, through another argument. */
    private final boolean readsRecord;

    TextFunction(CallArguments args) {
      super(args.decimalComma);
      this.operand = args.get(0);
      boolean anyVariable = false;
      for (int index = 1; args.has(index); index++) {
        anyVariable |= !(args.get(index) instanceof Literal);
      }
      this.readsRecord = anyVariable;
    }

    abstract Bytes apply(Bytes text);

    @Override
    public final Bytes evaluateText() {
      Bytes text = operand.evaluateText();
      return text.isEmpty() ? text : apply(text);
    }

    /** Applies the function to the operand's cells, and escapes the few results that need it. */
    @Override
    public final Vector evaluateVector(RecordBatch batch, RowSelection rows) {
      if (readsRecord) {
        return evaluateCellVector(batch, rows);
      }
      TextVector texts = operand.evaluateVector(batch, rows).toText(rows);
      TextVector results = getCellVector().deriveFrom(texts);
      for (int i = 0; i < rows.count; i++) {
        int row = rows.rows[i];
        try {
          Bytes text = Escapes.unescape(texts.getCell(row, cell), decoded);
          results.setCell(row, text.isEmpty() ? text : apply(text));
        } catch (RuntimeException | StackOverflowError e) {
          batch.fail(row, e);
          results.setCell(row, MISSING);
        }
      }
      results.finish(rows);
      for (int i = 0; (i = results.findIrregularCell(rows, i)) < rows.count; i++) {
        results.setCell(rows.rows[i], Escapes.escape(results.getCell(rows.rows[i], cell), decoded));
      }
      return results.finish(rows);
    }

    final Bytes getSlice(Bytes text, int from, int to) {
      return slice.set(text.array(), from, to);
    }
  }

  static Expression createLower(CallArguments args) {
    return new TextFunction(args) {
      @Override
      Bytes apply(Bytes text) {
        return LowerCase.convert(text, out);
      }
    };
  }

  static Expression createUpper(CallArguments args) {
    return new TextFunction(args) {
      @Override
      Bytes apply(Bytes text) {
        byte[] array = out.clear().append(text).array();
        for (int index = 0; index < out.length(); index++) {
          if (array[index] < 0) {
            return Bytes.of(Utf8.encode(Utf8.decode(text).toUpperCase(Locale.ROOT)));
          }
          array[index] = (byte) Character.toUpperCase(array[index]);
        }
        return out;
      }
    };
  }

  static Expression createTrim(CallArguments args) {
    return new TextFunction(args) {
      @Override
      Bytes apply(Bytes text) {
        int from = text.to();
        int to = text.to();
        for (int index = text.from(), next; index < text.to(); index = next) {
          int c = Utf8.codePointAt(text.array(), index, text.to());
          next = index + Utf8.getEncodedLength(c);
          if (!Character.isWhitespace(c) && !Character.isSpaceChar(c)) {
            from = Math.min(from, index);
            to = next;
          }
        }
        return getSlice(text, from, to);
      }
    };
  }

  static Expression createLength(CallArguments args) {
    Expression operand = args.get(0);
    return new NumberExpression() {
      @Override
      public @Nullable Decimal evaluateNumber() {
        Bytes text = operand.evaluateText();
        return text.isEmpty() ? null : result.set(countCodePoints(text));
      }
    };
  }

  static Expression createSubstr(CallArguments args) {
    Expression start = args.requireNumber(1);
    Expression length = args.has(2) ? args.requireNumber(2) : null;
    return new TextFunction(args) {
      @Override
      Bytes apply(Bytes text) {
        int first = evaluatePosition(start);
        int count =
            length == null ? Integer.MAX_VALUE : CallArguments.evaluateInt(length, MISSING_INT);
        if (first == MISSING_INT) {
          return MISSING;
        }
        int from =
            skipCodePoints(
                text, text.from(), first > 0 ? first - 1 : countCodePoints(text) + first);
        return getSlice(text, from, skipCodePoints(text, from, count));
      }
    };
  }

  static Expression createSplit(CallArguments args) {
    byte[] separator = args.parseConstant(1, TextFunctions::parseSeparator);
    Expression positionArgument = args.requireNumber(2);
    return new TextFunction(args) {
      @Override
      Bytes apply(Bytes text) {
        int position = evaluatePosition(positionArgument);
        if (position < 0) {
          position++;
          for (int index = text.from();
              index <= text.to();
              index = findSeparator(text, index) + separator.length) {
            position++;
          }
        }
        int from = text.from();
        for (int segment = 1; segment < position && from <= text.to(); segment++) {
          from = findSeparator(text, from) + separator.length;
        }
        return position < 1 || from > text.to()
            ? MISSING
            : getSlice(text, from, findSeparator(text, from));
      }

      private int findSeparator(Bytes text, int from) {
        return Scan.indexOf(text.array(), from, text.to(), separator);
      }
    };
  }

  private static byte[] parseSeparator(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("Give a separator that is not empty.");
    }
    return Backslashes.decode(text).getBytes(UTF_8);
  }

  static Expression createReplace(CallArguments args) {
    Expression old = args.get(1);
    Expression replacement = args.get(2);
    return new TextFunction(args) {
      private byte[] needle = {};

      @Override
      Bytes apply(Bytes text) {
        Bytes target = old.evaluateText();
        if (target.isEmpty()) {
          return text;
        }
        if (!Arrays.equals(needle, 0, needle.length, target.array(), target.from(), target.to())) {
          needle = target.toArray();
        }
        Bytes replacementText = replacement.evaluateText();
        int from = text.from();
        out.clear();
        for (int index;
            (index = Scan.indexOf(text.array(), from, text.to(), needle)) < text.to();
            from = index + needle.length) {
          checkLength(out.append(text.array(), from, index).append(replacementText));
        }
        return out.append(text.array(), from, text.to());
      }
    };
  }

  static Expression createMatch(CallArguments args) {
    RegexMatcher pattern = args.parseConstant(1, RegexMatcher::new);
    int group =
        args.has(2)
            ? args.parseConstant(2, number -> parseGroupNumber(pattern, number))
            : Math.min(1, pattern.getGroupCount());
    Slice groupText = new Slice();
    return new TextFunction(args) {
      @Override
      Bytes apply(Bytes text) {
        return pattern.reset(text) && pattern.find() ? pattern.getGroup(group, groupText) : MISSING;
      }
    };
  }

  private static int parseGroupNumber(RegexMatcher pattern, String number) {
    long group = Numbers.parseNonNegative(number);
    if (group < 0 || group > pattern.getGroupCount()) {
      throw new IllegalArgumentException(
          "Give 0 for the whole match, or a group's number. The pattern has "
              + Messages.formatCount(pattern.getGroupCount(), "group")
              + ".");
    }
    return (int) group;
  }

  static Expression createConcat(CallArguments args) {
    Expression[] operands = args.getAll().toArray(new Expression[0]);
    Buffer out = new Buffer();
    return new TextExpression(args.decimalComma) {
      @Override
      public Bytes evaluateText() {
        out.clear();
        for (Expression operand : operands) {
          checkLength(out.append(operand.evaluateText()));
        }
        return out;
      }
    };
  }

  /** Evaluates a position, which counts from 1 at the start, or from -1 at the end. */
  private static int evaluatePosition(Expression argument) {
    int position = CallArguments.evaluateInt(argument, MISSING_INT);
    if (position == 0) {
      throw BadRecordException.newFatal(
          "a function received the position 0", "Count from 1, or from -1 at the end.");
    }
    return position;
  }

  private static int countCodePoints(Bytes text) {
    int index = text.from();
    for (int asciiCount = Long.BYTES;
        asciiCount == Long.BYTES && index < text.to();
        index += asciiCount) {
      asciiCount = Scan.findFirstMark(Scan.getWord(text.array(), index) & Scan.HIGH_BITS);
    }
    int count = Math.min(index, text.to()) - text.from();
    for (; index < text.to(); index = skipCodePoints(text, index, 1)) {
      count++;
    }
    return count;
  }

  /** Returns the index that is {@code count} code points after {@code from}, or the text's end. */
  private static int skipCodePoints(Bytes text, int from, int count) {
    int index = from;
    for (int i = 0; i < count && index < text.to(); i++) {
      index += Utf8.getEncodedLength(Utf8.codePointAt(text.array(), index, text.to()));
    }
    return index;
  }

  static void checkLength(Buffer text) {
    if (text.length() > Limits.MAX_RECORD_BYTES) {
      throw new BadRecordException(
          "an expression's text is past the limit of " + Limits.MAX_RECORD_SIZE_TEXT,
          "Truncate its operands with substr.");
    }
  }
}
