package sluice.types.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The exact type of a column, in which a typed file format stores it. Unlike {@link Column.Type},
 * it affects no comparison.
 *
 * @param precision the bits of an integer, or the digits of a decimal; otherwise 0
 * @param scale the fraction digits of a decimal, or of the seconds of a time; otherwise 0
 * @param children the element of a list, the key and the value of a map, the fields of a struct, or
 *     the columns of a collected value
 */
public record DataType(Kind kind, int precision, int scale, List<Column> children) {
  /** The families of types. */
  public enum Kind {
    STRING,
    BOOLEAN,
    INTEGER,
    UNSIGNED,
    DECIMAL,
    FLOAT,
    /** A double, to which a value is rounded. */
    DOUBLE,
    /** An exact number of unknown scale. It is stored as a double, unless that changes a digit. */
    NUMBER,
    DATE,
    TIME,
    TIMESTAMP,
    LOCAL_TIMESTAMP,
    UUID,
    /** This kind and the next two are JSON text in a cell. */
    LIST,
    MAP,
    STRUCT,
    /** A JSON array of strings, each of which is the tab-separated cells of one value. */
    COLLECTION,
    /** The type of a field whose files disagree on it, or cannot be read in advance. */
    UNRESOLVED
  }

  public static final int MAX_PRECISION = 38;
  public static final int MICROSECOND_DIGITS = 6;

  public static final DataType STRING = of(Kind.STRING);
  public static final DataType INT64 = of(Kind.INTEGER, Long.SIZE, 0);
  public static final DataType DOUBLE = of(Kind.DOUBLE);
  public static final DataType NUMBER = of(Kind.NUMBER);
  public static final DataType UNRESOLVED = of(Kind.UNRESOLVED);

  public static DataType of(Kind kind) {
    return of(kind, 0, 0);
  }

  public static DataType of(Kind kind, int precision, int scale) {
    return new DataType(kind, precision, scale, List.of());
  }

  public static DataType of(Kind kind, List<Column> children) {
    return new DataType(kind, 0, 0, children);
  }

  public static DataType ofList(DataType element) {
    return of(Kind.LIST, List.of(Column.of("element").withStoredType(element)));
  }

  public static DataType ofMap(DataType key, DataType value) {
    return of(
        Kind.MAP,
        List.of(Column.of("key").withStoredType(key), Column.of("value").withStoredType(value)));
  }

  /** Returns the type of the elements of a list, and any other type unchanged. */
  public DataType getElementType() {
    return kind == Kind.LIST ? children.get(0).dataType() : this;
  }

  /**
   * Returns the type at {@code path} within this one, or {@link #UNRESOLVED}. A String step is a
   * member's name, and an Integer step a list index.
   */
  public DataType getTypeAt(List<Object> path) {
    if (path.isEmpty()) {
      return this;
    }
    Object step = path.get(0);
    for (Column child : children) {
      boolean matches =
          switch (kind) {
            case LIST -> step instanceof Integer;
            case MAP -> step instanceof String && "value".equals(child.name());
            default -> step.equals(child.name());
          };
      if (matches) {
        return child.dataType().getTypeAt(path.subList(1, path.size()));
      }
    }
    return UNRESOLVED;
  }

  /** Returns the data type of a column of which only {@code type} is known. */
  public static DataType of(Column.Type type) {
    return switch (type) {
      case UNKNOWN, TEXT, JSON -> STRING;
      case NUMBER, STORED_NUMBER, DECIMAL -> NUMBER;
      case INTEGER -> INT64;
      case DOUBLE -> DOUBLE;
      case BOOLEAN -> of(Kind.BOOLEAN);
      case DATE -> of(Kind.DATE);
      case TIME -> of(Kind.TIMESTAMP, 0, MICROSECOND_DIGITS);
    };
  }

  /** Returns the column type of a field that an input file stores in this type. */
  public Column.Type toStoredType() {
    return switch (kind) {
      case STRING, TIME, UUID -> Column.Type.TEXT;
      case BOOLEAN -> Column.Type.BOOLEAN;
      case INTEGER, UNSIGNED, DECIMAL, FLOAT, DOUBLE, NUMBER -> Column.Type.STORED_NUMBER;
      case DATE -> Column.Type.DATE;
      case TIMESTAMP, LOCAL_TIMESTAMP -> Column.Type.TIME;
      case LIST, MAP, STRUCT, COLLECTION -> Column.Type.JSON;
      case UNRESOLVED -> Column.Type.UNKNOWN;
    };
  }

  /** Returns the type of {@code function}, a statistic of {@code stats}, on values of this type. */
  public DataType getAggregateType(String function) {
    return switch (function) {
      case "count", "distinct" -> INT64;
      case "mean", "stddev" -> DOUBLE;
      case "min", "max" -> toStoredType() == Column.Type.STORED_NUMBER ? this : getNumberType();
      case "sum" ->
          kind == Kind.DECIMAL
              ? of(kind, Math.max(precision, MAX_PRECISION), scale)
              : kind == Kind.INTEGER || kind == Kind.UNSIGNED
                  ? of(kind, Long.SIZE, 0)
                  : getNumberType();
      default -> getNumberType();
    };
  }

  /** Returns the type of a number of unknown scale that is computed from values of this type. */
  private DataType getNumberType() {
    return switch (kind) {
      case FLOAT, DOUBLE -> DOUBLE;
      case UNRESOLVED -> this;
      default -> NUMBER;
    };
  }

  /** Returns the type for the values of this type and of {@code other}, or {@link #UNRESOLVED}. */
  public DataType unify(DataType other) {
    if (kind != other.kind) {
      boolean isFloat = kind == Kind.FLOAT && other.kind == Kind.DOUBLE;
      return isFloat || (kind == Kind.DOUBLE && other.kind == Kind.FLOAT) ? DOUBLE : UNRESOLVED;
    }
    List<Column> merged = new ArrayList<>(children);
    for (Column child : other.children) {
      int index = 0;
      while (index < merged.size() && !Objects.equals(merged.get(index).name(), child.name())) {
        index++;
      }
      if (index == merged.size()) {
        merged.add(child);
      } else {
        merged.set(
            index, child.withStoredType(merged.get(index).dataType().unify(child.dataType())));
      }
    }
    int maxScale = Math.max(scale, other.scale);
    int maxPrecision =
        precision == 0 ? 0 : Math.max(precision - scale, other.precision - other.scale) + maxScale;
    return new DataType(kind, maxPrecision, maxScale, merged);
  }

  /** Returns the name of this type in messages. */
  public String getLabel() {
    return switch (kind) {
      case INTEGER -> "int" + precision;
      case UNSIGNED -> "uint" + precision;
      case DECIMAL -> "decimal(" + precision + "," + scale + ")";
      case NUMBER -> "double";
      case COLLECTION -> "list";
      default -> kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    };
  }

  /** The generated method would add 10 ms to the start of a job, as it is linked on first use. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DataType type
        && kind == type.kind
        && precision == type.precision
        && scale == type.scale
        && children.equals(type.children);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, precision, scale, children);
  }
}
