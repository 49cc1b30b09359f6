package io.hubline.internal.query;

import io.hubline.RefusedException;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Services;
import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.StatementException;
import java.util.List;
import java.util.function.Function;
import org.jooq.Configuration;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Result;
import org.jooq.SQLDialect;
import org.jooq.TransactionContext;
import org.jooq.TransactionProvider;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Runs users' statements on an engine's sessions, whether or not the engine speaks JDBC. */
public final class Queries {
  private final Services services;

  public Queries(Services services) {
    this.services = services;
  }

  private <T> T inSession(Function<Session, T> work) {
    try {
      return services.runner().call("sql", work);
    } catch (StatementException e) {
      throw new RefusedException("Cannot run the statement: " + e.getMessage(), e);
    }
  }

  /** Returns a context whose statements are rendered as given, and run on the engine's sessions. */
  public DSLContext context(Configuration rendering) {
    Configuration own =
        rendering
            .derive(EngineJdbc.connection(sql -> new RunningStatement(sql, this::inSession)))
            .derive(new NoTransactions())
            .derive(new RecordsByName());
    // Lets Input.query tell a query of this context from one that is attached to another database.
    own.data(Sql.class, services.sql());
    return DSL.using(own);
  }

  /** Returns rows as a jOOQ result. */
  public static Result<Record> result(Rows rows) {
    DSLContext records = DSL.using(SQLDialect.DEFAULT);
    List<Field<?>> fields = Sql.columns(rows.columns());
    Result<Record> result = records.newResult(fields);
    for (List<@Nullable Object> values : rows.values()) {
      Record record = records.newRecord(fields);
      record.fromArray(values.toArray());
      result.add(record);
    }
    return result;
  }

  /** Refuses transactions: each statement commits by itself, so a rollback would do nothing. */
  private static final class NoTransactions implements TransactionProvider {
    @Override
    public void begin(TransactionContext context) {
      throw new RefusedException(
          "Cannot begin a transaction: each statement through Hubline commits by itself");
    }

    @Override
    public void commit(TransactionContext context) {}

    @Override
    public void rollback(TransactionContext context) {}
  }
}
