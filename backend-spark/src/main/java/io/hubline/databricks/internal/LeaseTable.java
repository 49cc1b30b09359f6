package io.hubline.databricks.internal;

import io.hubline.spi.Rows;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.Syntax;
import io.hubline.support.LeaseStore;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps leases in a Delta table, by the warehouse's clock. Claims, renewals and releases each add a
 * row, which costs less than changing one. A claim or renewal reads its lock's partition, so of two
 * at once Delta rejects the later, which runs again and sees the other's result.
 */
final class LeaseTable implements LeaseStore {
  static final String NAME = "hubline_locks";

  /** A row with no end is a release, which no renewal undoes. */
  private static final String LIVE =
      "max(expires_at) > current_timestamp() and count(expires_at) = count(*)";

  private static final int MAX_FORMER_HOLDERS = 20;

  private static final Pattern INSERT_TARGET =
      Pattern.compile("insert into (?:`[^`]*+`|\\.)++ \\((?:`[^`]*+`|, )++\\) ");

  private final Supplier<Session> sessions;
  private final Syntax syntax;

  LeaseTable(Supplier<Session> sessions, Syntax syntax) {
    this.sessions = sessions;
    this.syntax = syntax;
  }

  @Override
  public boolean take(Claim claim, Duration term) {
    return claimIf(
        claim,
        term,
        "not exists (" + holders(claim.schema(), claim.name()) + " having " + LIVE + ")");
  }

  @Override
  public boolean renew(Claim claim, Duration term) {
    return claimIf(claim, term, "exists (" + ifLive(claim) + ")");
  }

  /**
   * A statement may wait in the warehouse's queue for longer than a term. It fails rather than
   * insert nothing, which a holder that is still running would take for success.
   */
  @Override
  public String guarded(Claim claim, String insert) {
    Matcher target = INSERT_TARGET.matcher(insert);
    if (!target.lookingAt()) {
      throw new IllegalArgumentException("An insert must quote its table and list its columns");
    }
    String lost = "Lost the lock " + claim.schema().table(claim.name()) + " before an insert began";
    return "%sselect * from (%s) where (select assert_true(count(*) > 0, %s) is null from (%s))"
        .formatted(
            target.group(), insert.substring(target.end()), syntax.literal(lost), ifLive(claim));
  }

  /** Returns a query that has a row while a claim holds its lock. */
  private String ifLive(Claim claim) {
    return "%s having holder = %s and %s"
        .formatted(holders(claim.schema(), claim.name()), syntax.literal(claim.holder()), LIVE);
  }

  private boolean claimIf(Claim claim, Duration term, String condition) {
    // Counts from the epoch, because the session's zone may change its offset during the term.
    String end = "timestamp_millis(unix_millis(current_timestamp()) + " + term.toMillis() + ")";
    try (Session session = sessions.get()) {
      session.execute(insert(claim, end) + " where " + condition);
      Rows holders = session.query(holders(claim.schema(), claim.name()));
      boolean holds = live(holders).equals(Optional.of(claim.holder()));
      if (holds && holders.size() > MAX_FORMER_HOLDERS) {
        forgetFormerHolders(session, claim, holders);
      }
      return holds;
    }
  }

  /** Names each of them, as this process may have stalled and lost the lock to a new one by now. */
  private void forgetFormerHolders(Session session, Claim claim, Rows holders) {
    String former =
        holders.values().stream()
            .map(row -> String.valueOf(row.get(0)))
            .filter(holder -> !holder.equals(claim.holder()))
            .map(syntax::literal)
            .collect(Collectors.joining(", "));
    session.execute(
        "delete from %s where name = %s and holder in (%s)"
            .formatted(table(claim.schema()), syntax.literal(claim.name()), former));
  }

  /** The table is gone if the holder dropped its vault. */
  @Override
  public void release(Claim claim) {
    try (Session session = sessions.get()) {
      DatabricksErrors.unlessMissing(() -> session.run(insert(claim, "cast(null as timestamp)")));
    }
  }

  @Override
  public Optional<String> holder(SchemaName schema, String name) {
    try (Session session = sessions.get()) {
      return DatabricksErrors.unlessMissing(() -> session.query(holders(schema, name)))
          .flatMap(LeaseTable::live);
    }
  }

  private static Optional<String> live(Rows holders) {
    return holders.values().stream()
        .filter(row -> Boolean.TRUE.equals(row.get(1)))
        .map(row -> String.valueOf(row.get(0)))
        .findAny();
  }

  private String holders(SchemaName schema, String name) {
    return "select holder, %s as live from %s where name = %s group by holder"
        .formatted(LIVE, table(schema), syntax.literal(name));
  }

  private String insert(Claim claim, String end) {
    return "insert into %s (name, holder, expires_at) select %s, %s, %s"
        .formatted(
            table(claim.schema()),
            syntax.literal(claim.name()),
            syntax.literal(claim.holder()),
            end);
  }

  private String table(SchemaName schema) {
    return syntax.name(schema.table(NAME));
  }
}
