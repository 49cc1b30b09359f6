package io.hubline.internal.batch.load;

import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.Sightings;
import io.hubline.internal.vault.TableShape;
import java.util.List;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** The rows of an effectivity or status satellite, whose payload is one flag. */
record Flags(Load load, TableShape table) {

  Field<Object> present() {
    return Sightings.present(load.vault(), table);
  }

  Field<Object> absent() {
    return Sightings.absent(load.vault(), table);
  }

  /** Returns the payload that a row's hashdiff stands for. */
  Field<Object> payload() {
    Field<Object> yes = Sql.untyped(load.vault().hash().flagHashdiff(true));
    return load.vault().sql().truth(Positions.HASHDIFF.eq(yes)).as(table.payload().get(0).name());
  }

  /** Returns the staged rows, and a row that says "absent" at each of some further points. */
  Select<?> withAbsences(Table<?> staged, Table<?> points) {
    RecordSources sources = new RecordSources(load);
    List<Field<?>> sighting = Positions.fields(Positions.sighting(table));
    Select<Record> absences =
        DSL.select(Positions.fields(Positions.point(table)))
            .select(absent().as(Positions.HASHDIFF))
            .select(sources.derived())
            .from(points.as("p"));
    Select<Record> all =
        DSL.select(sighting).select(sources.fields()).from(staged.as("s")).unionAll(absences);
    return DSL.select(sighting).select(payload()).select(sources.fields()).from(all.asTable("u"));
  }
}
