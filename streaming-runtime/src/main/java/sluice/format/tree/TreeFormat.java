package sluice.format.tree;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.bytes.Slice;
import sluice.error.BadRecordException;
import sluice.format.FieldReader;
import sluice.format.LineFormat;
import sluice.format.RawField;
import sluice.plan.context.TaskContext;

/**
 * The base of the JSON and EDN formats. A selector is a path such as {@code a.b[0]}, or {@code 0}
 * for the whole record. A path that no record has is reported.
 */
public abstract class TreeFormat implements LineFormat {
  public static final int MAX_DEPTH = 1000;

  private static final int MAX_SAMPLES = 10;
  public static final int MAX_NAMES = 50;

  protected final FieldPath root = new FieldPath();
  final Slice currentRecord = new Slice();

  /** The parent markers of each selector, or an empty string, by selector. */
  private final Map<String, String> prefixes = new LinkedHashMap<>();

  /** The selected paths that no record has had yet, by their selectors. */
  private final Map<String, DottedPath> unseen = new LinkedHashMap<>();

  /** The first records, stored while a path is unseen, so that the error can list their fields. */
  private final List<Bytes> samples = new ArrayList<>();

  /** Adds the paths of the named fields in a valid record to {@code names}, up to the limit. */
  protected abstract void collectNames(Bytes record, Set<String> names);

  @Override
  public FieldReader selectField(String selector, boolean singleCell) {
    if (selector.equals("0")) {
      return new RawField(currentRecord);
    }
    return addPath("", selector).getReader();
  }

  /** Selects {@code path} in records that are parents, which messages mark with {@code prefix}. */
  public final FieldReader selectParentField(String prefix, String path) {
    return addPath(prefix, path).getReader();
  }

  /** Selects {@code path}, and returns the supplier of its node in the current record. */
  public final Supplier<FieldPath> selectNode(String path) {
    return addPath("", path)::findNode;
  }

  private DottedPath addPath(String prefix, String path) {
    DottedPath added = new DottedPath(root, path);
    prefixes.put(prefix + path, prefix);
    unseen.put(prefix + path, added);
    return added;
  }

  @Override
  public Collection<String> getFieldNames() {
    Set<String> names = new LinkedHashSet<>();
    collectNames(currentRecord, names);
    return names;
  }

  @Override
  public BooleanSupplier createFieldProbe(String name) {
    // The selected paths determine whether an array is one record; a probe must not change that.
    if (!root.hasOnlyNames() || !Character.isJavaIdentifierStart(name.charAt(0))) {
      return () -> false;
    }
    try {
      return new DottedPath(root, name)::isPresent;
    } catch (IllegalArgumentException e) {
      return () -> false;
    }
  }

  /** Makes {@code record}, whose paths have been set, the current record. Returns true. */
  protected final boolean setCurrentRecord(Bytes record) {
    currentRecord.set(record.array(), record.from(), record.to());
    if (!unseen.isEmpty()) {
      updateUnseenPaths();
    }
    return true;
  }

  private void updateUnseenPaths() {
    for (Iterator<DottedPath> paths = unseen.values().iterator(); paths.hasNext(); ) {
      if (paths.next().isPresent()) {
        paths.remove();
      }
    }
    if (!unseen.isEmpty() && samples.size() < MAX_SAMPLES) {
      samples.add(new Buffer().append(currentRecord));
    }
  }

  @Override
  public void finish(TaskContext context) {
    if (!unseen.isEmpty() && samples.isEmpty()) {
      return; // There was no record.
    }
    Set<String> names = new LinkedHashSet<>();
    if (!unseen.isEmpty()) {
      for (Bytes sample : samples) {
        collectNames(sample, names);
      }
    }
    prefixes.forEach((selector, prefix) -> {
      boolean isFound = !unseen.containsKey(selector);
      String namePrefix = prefix.isEmpty() ? "" : prefix + ".";
      context.reportField(
          selector, isFound, isFound ? List.of() : names.stream().map(namePrefix::concat).toList());
    });
  }

  public static BadRecordException newDepthLimitException(String format) {
    return new BadRecordException(
        "the " + format + " is nested deeper than the limit of " + MAX_DEPTH + " levels",
        "Check that the file is " + format + ".");
  }
}
