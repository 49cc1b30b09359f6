package io.hubline.internal.vault;

import io.hubline.internal.model.Definition;
import io.hubline.internal.sql.Sql;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a vault remembers for its erasures. Nothing leaves it when a model changes.
 *
 * @param sources each source as it was last deployed
 * @param everPersonal all that any model has called personal, here or in an environment's base
 */
public record Privacy(Map<String, RecordedSource> sources, PersonalData everPersonal) {
  public static final Privacy NONE = new Privacy(Map.of(), PersonalData.NONE);

  /** Returns what a vault would remember of its first model. */
  static Privacy of(Definition model, Sql sql, Map<String, TableShape> tables) {
    Map<String, RecordedSource> sources = new TreeMap<>();
    model.sources().forEach((name, source) -> sources.put(name, RecordedSource.of(sql, source)));
    return new Privacy(sources, PersonalData.markedIn(tables));
  }

  /** Returns what is remembered once a model has been deployed. */
  public Privacy after(Privacy model) {
    return withCurrent(model.sources()).with(model.everPersonal());
  }

  /** Retires every source, and then adds some. */
  private Privacy withCurrent(Map<String, RecordedSource> current) {
    Map<String, RecordedSource> all = new TreeMap<>(sources);
    all.replaceAll((name, source) -> source.retire());
    all.putAll(current);
    return new Privacy(all, everPersonal);
  }

  public Privacy with(PersonalData more) {
    return new Privacy(sources, everPersonal.with(more));
  }
}
