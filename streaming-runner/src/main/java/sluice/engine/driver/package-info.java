/**
 * The client's side of a job whose tasks run sluice's own code: it lists the inputs, keeps the
 * checkpoints and commits the output. An engine supplies the {@link
 * sluice.engine.driver.StepRunner}.
 */
@NullMarked
package sluice.engine.driver;

import org.jspecify.annotations.NullMarked;
