/** Times each stage through each interface, beside other tools that do the same work. */
@NullMarked
package sluice.bench;

import org.jspecify.annotations.NullMarked;
