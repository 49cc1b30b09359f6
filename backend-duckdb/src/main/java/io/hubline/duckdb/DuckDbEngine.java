package io.hubline.duckdb;

import io.hubline.spi.Catalog;
import io.hubline.spi.ChangeStreams;
import io.hubline.spi.Engine;
import io.hubline.spi.EngineMigration;
import io.hubline.spi.Locks;
import io.hubline.spi.Session;
import io.hubline.spi.Sharing;
import io.hubline.spi.TableName;
import io.hubline.spi.Upkeep;
import io.hubline.spi.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One user's hold on a database. */
final class DuckDbEngine implements Engine, Upkeep {
  private final Database database;
  private final AtomicBoolean closed = new AtomicBoolean();

  DuckDbEngine(Database database) {
    this.database = database;
    database.retain();
  }

  @Override
  public Session session() {
    return new DuckDbSession(database);
  }

  @Override
  public Catalog catalog() {
    return new DuckDbCatalog(database);
  }

  @Override
  public Locks locks() {
    return new DuckDbLocks(database);
  }

  @Override
  public ChangeStreams streams() {
    return new DuckDbStreams();
  }

  @Override
  public EngineMigration migration() {
    return new DuckDbMigration();
  }

  @Override
  public Workspace workspace() {
    return new DuckDbWorkspace(database);
  }

  @Override
  public Sharing sharing() {
    return new DuckDbSharing(database);
  }

  @Override
  public Upkeep upkeep() {
    return this;
  }

  @Override
  public List<String> remainsAfterErasure(List<TableName> tables) {
    return List.of(
        "DuckDB may still hold the erased values in its write-ahead log and in unused parts of"
            + " its file. To end that, run COPY FROM DATABASE into a new file, and put that in place of the old one and its .wal file.");
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      database.release();
    }
  }
}
