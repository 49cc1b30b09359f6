package io.hubline.internal.query;

import io.hubline.RefusedException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.RecordMapper;
import org.jooq.RecordMapperProvider;
import org.jooq.RecordType;
import org.jooq.impl.DSL;
import org.jooq.impl.DefaultConfiguration;

/**
 * Maps a row to a Java record by name, if each component has a field: {@code appliedTs} takes
 * {@code applied_ts}. Otherwise it maps by position, unless the names or the number of fields speak
 * against that. Any other target is mapped as jOOQ does.
 */
final class RecordsByName implements RecordMapperProvider {
  private static final RecordMapperProvider USUAL =
      new DefaultConfiguration().recordMapperProvider();

  @Override
  public <R extends Record, E> RecordMapper<R, E> provide(
      RecordType<R> row, Class<? extends E> type) {
    if (!type.isRecord()) {
      return USUAL.provide(row, type);
    }
    List<Field<?>> given = List.of(row.fields());
    RecordComponent[] components = type.getRecordComponents();
    List<Field<?>> inOrder = new ArrayList<>();
    String unnamed = null;
    boolean moved = false;
    for (int i = 0; i < components.length; i++) {
      String name = folded(components[i].getName());
      Predicate<Field<?>> named = field -> folded(field.getName()).equals(name);
      Optional<Field<?>> field = given.stream().filter(named).findFirst();
      field.ifPresent(inOrder::add);
      unnamed = field.isEmpty() ? components[i].getName() : unnamed;
      moved |= field.isPresent() && (i >= given.size() || !named.test(given.get(i)));
    }
    if (unnamed != null && (moved || given.size() != components.length)) {
      throw new RefusedException(
          "Cannot map a row to "
              + type.getSimpleName()
              + ": no field is named like its component "
              + unnamed
              + ", and the fields "
              + given.stream().map(Field::getName).toList()
              + " do not match its components by position. Rename the component, or alias the field");
    } else if (unnamed != null) {
      return USUAL.provide(row, type);
    }
    Field<?>[] fields = inOrder.toArray(new Field<?>[0]);
    RecordMapper<Record, E> byPosition = USUAL.provide(DSL.recordType(fields), type);
    return record -> byPosition.map(record.into(fields));
  }

  private static String folded(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
