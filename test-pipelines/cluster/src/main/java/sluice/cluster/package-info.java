/** A Hadoop cluster to try jobs on. */
@NullMarked
package sluice.cluster;

import org.jspecify.annotations.NullMarked;
