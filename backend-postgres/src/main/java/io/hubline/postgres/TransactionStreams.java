package io.hubline.postgres;

import io.hubline.spi.ChangeStreams;
import io.hubline.spi.Changes;
import io.hubline.spi.Session;
import io.hubline.spi.StreamName;
import org.jspecify.annotations.Nullable;

/**
 * Finds new rows by the transactions that inserted them. Transactions commit out of order, so an
 * offset says which of them had committed, and not just the highest.
 */
final class TransactionStreams implements ChangeStreams {
  @Override
  public Changes open(Session session, StreamName stream, @Nullable String offset) {
    return VaultStream.open(session, stream.table(), offset);
  }
}
