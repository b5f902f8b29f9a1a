/** A JUnit kit for stages and whole jobs. Start with {@link sluice.test.Pipeline}. */
@NullMarked
package sluice.test;

import org.jspecify.annotations.NullMarked;
