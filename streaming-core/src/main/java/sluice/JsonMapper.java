package sluice;

/**
 * A mapper of JSON, which it reads as {@code sluice json} does, with {@code --each} and {@code
 * --documents}. A selector is a path, such as {@code user.tags[0]}; one that no record of the job
 * has is an error.
 *
 * <pre>{@code
 * public final class Scores extends JsonMapper {
 *   private final Field subreddit = field("subreddit");
 *   private final Field score = field("score");
 *
 *   protected void map(Emitter out) {
 *     out.emit(subreddit.text(), score.asLong());
 *   }
 * }
 * }</pre>
 */
public abstract class JsonMapper extends FieldMapper {}
