/**
 * Finds a landing table's new rows by their content: a row is new if the table did not hold it at
 * the last drain. Nothing here depends on row ids, transaction ids or the identity of the table.
 */
@NullMarked
package io.hubline.internal.landing;

import org.jspecify.annotations.NullMarked;
