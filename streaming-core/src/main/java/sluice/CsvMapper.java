package sluice;

/**
 * A mapper of CSV, which it reads as {@code sluice csv} does, with {@code --sep} and {@code
 * --no-header}. A selector is a name in the header, or a column from 1. Each file is one split,
 * which cores share only if it {@link #isStateless}.
 */
public abstract class CsvMapper extends FieldMapper {}
