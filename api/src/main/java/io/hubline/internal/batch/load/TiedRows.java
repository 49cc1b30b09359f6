package io.hubline.internal.batch.load;

import io.hubline.RefusedException;
import io.hubline.internal.batch.stage.Profile;
import io.hubline.internal.batch.stage.Stage;
import io.hubline.internal.batch.stage.Ties;
import io.hubline.internal.model.Source;
import java.util.List;
import org.jooq.Field;

/** Refuses a batch that has a {@link Ties tie}, unless its source quarantines conflicts. */
public record TiedRows(Stage stage, Profile profile) {
  /** Runs a query only to describe the refusal. */
  public void requireNone(Workbench bench, String origin) {
    Source source = stage.source();
    if (profile.tied() == 0 || source.quarantinesConflicts()) {
      return;
    }
    ConflictExamples examples =
        new ConflictExamples(
            stage,
            bench,
            stage.table(),
            stage.isTied(),
            Ties.point(source).stream().<Field<?>>map(Stage::column).toList(),
            Ties.roles(source),
            List.copyOf(Profile.required(source)));
    throw new RefusedException(
        ("Cannot load %s: conflict in column %s: in %s rows, a delete event and another row of its key have one position,"
                + " such as %s.%s To say which came first, give source %s %s, or set on_conflict: quarantine")
            .formatted(
                origin,
                source.deletedWhen(),
                profile.tied(),
                examples.positions(),
                examples.caseAdvice(),
                source.name(),
                source.sequenceColumns().isEmpty()
                    ? "a sequence"
                    : "a sequence that tells them apart"));
  }
}
