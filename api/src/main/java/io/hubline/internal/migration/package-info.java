/**
 * Upgrades vaults of stored formats 1 and 2, and is the only package that knows those formats. The
 * rest of Hubline refuses such a vault. Start at {@link io.hubline.internal.migration.Migrator}.
 */
@NullMarked
package io.hubline.internal.migration;

import org.jspecify.annotations.NullMarked;
