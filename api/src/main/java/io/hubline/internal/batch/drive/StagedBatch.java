package io.hubline.internal.batch.drive;

import io.hubline.internal.batch.load.Load;
import io.hubline.internal.batch.load.Prepared;
import io.hubline.internal.batch.load.Workbench;
import io.hubline.internal.batch.stage.Profile;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.model.Column;
import io.hubline.internal.model.Target;
import io.hubline.internal.vault.journal.Attempt;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/**
 * Staged rows for {@link LoadDriver} to load. The defaults load every table of the stage's mapping,
 * so an implementation overrides only what differs. The driver calls {@link #validate}, {@link
 * #admit} and {@link #rejects} once each, in that order.
 */
public interface StagedBatch {
  Stage stage();

  /** Returns the batch id and load time that new rows get. */
  Attempt attempt();

  /** Returns the name that errors give the rows. */
  String origin();

  /** Returns the tables to prepare, with each parent before its children. */
  default List<Target> targets() {
    return stage().mapping().targets();
  }

  /** Returns whether a prepared table is written. If not, it only supplies its conflicts. */
  default boolean writes(Target target) {
    return true;
  }

  /** Returns the columns of the rows' fingerprint, if the profile should compute one. */
  default Optional<List<Column>> digested() {
    return Optional.empty();
  }

  /** Returns the load times of interrupted attempts. Their rows make no row of this batch late. */
  default List<LocalDateTime> unsettled() {
    return List.of();
  }

  /** Returns the load times and record sources that the rows keep, in place of the attempt's. */
  default Optional<Load.Stamps> stamps() {
    return Optional.empty();
  }

  /** May refuse the batch for what its profile shows. No table has been prepared yet. */
  default void validate(Workbench bench, Profile profile) {}

  /** May refuse the batch for what it would write. Every table is prepared, and none is written. */
  default void admit(Load load, List<Prepared> loaders) {}

  /** Returns the statements that record the rejected rows. They run beside the tables' writes. */
  List<String> rejects(Load load, List<Prepared> loaders);
}
