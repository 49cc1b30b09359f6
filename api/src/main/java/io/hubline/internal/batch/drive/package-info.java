/**
 * The one path from staged rows to the vault's tables. A load, a replay and an adoption each
 * describe their rows as a {@code StagedBatch}, and {@code LoadDriver} does the rest.
 */
@NullMarked
package io.hubline.internal.batch.drive;

import org.jspecify.annotations.NullMarked;
