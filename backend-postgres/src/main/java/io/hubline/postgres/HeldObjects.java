package io.hubline.postgres;

import io.hubline.spi.Rows;
import io.hubline.spi.Session;
import io.hubline.spi.Syntax;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Finds what holds a table or view in place: the objects that read it and that {@link
 * DependentViews} cannot set aside, such as another role's view or a materialised one.
 */
final class HeldObjects {
  private static final Syntax SYNTAX = PostgresSyntax.INSTANCE;

  /** Whether this role can replace the relation {@code v}. */
  static final String REPLACEABLE =
      "v.relkind = 'v' and pg_has_role(v.relowner, 'usage')"
          + " and has_schema_privilege(v.relnamespace, 'usage')"
          + " and has_schema_privilege(v.relnamespace, 'create')";

  /** Describes each holder of a relation, or of one of its columns if that is not NULL. */
  private static final String HOLDERS =
      """
      select coalesce(pg_describe_object(cast('pg_class' as regclass), v.oid, 0)
          || ' of role ' || cast(cast(v.relowner as regrole) as text),
        pg_describe_object(d.classid, d.objid, 0)) as holder
      from pg_depend d
        left join pg_rewrite r on d.classid = cast('pg_rewrite' as regclass) and r.oid = d.objid
        left join pg_class v on v.oid = r.ev_class
        left join pg_attribute a on a.attrelid = d.refobjid and a.attnum = d.refobjsubid
      where d.refclassid = cast('pg_class' as regclass) and d.refobjid = to_regclass(%1$s)
        and (%2$s is null or '"' || a.attname || '"' = %2$s)
        and (d.classid = cast('pg_proc' as regclass) or (v.oid <> d.refobjid and not (%3$s)))""";

  private static final String OBSTACLES =
      """
      with changes (relation, part, action) as (values %s)
      select format('%%s reads %%s, which the deploy must %%s. Drop it, deploy, and create it again',
        holder, concat_ws('.', relation, part), action)
      from changes, lateral (%s) as holders where action <> 'replace'
      union select format('%%s belongs to role %%s, and the deploy must %%s it. Deploy as that role',
        relation, cast(relowner as regrole), action)
      from changes join pg_class on oid = to_regclass(relation) where not pg_has_role(relowner, 'usage')
      order by 1""";

  private HeldObjects() {}

  /** Returns the query of a relation's holders. */
  static String holders(String relation) {
    return HOLDERS.formatted(SYNTAX.literal(relation), "cast(null as text)", REPLACEABLE);
  }

  /** Returns why some statements would be refused. */
  static List<String> obstacles(Session session, List<String> statements) {
    String changes =
        statements.stream()
            .flatMap(sql -> ViewConflict.of(sql).stream())
            .map(HeldObjects::row)
            .collect(Collectors.joining(", "));
    if (changes.isEmpty()) {
      return List.of();
    }
    Rows reasons =
        session.query(
            OBSTACLES.formatted(changes, HOLDERS.formatted("relation", "part", REPLACEABLE)));
    return reasons.values().stream().map(row -> Objects.toString(row.get(0))).toList();
  }

  private static String row(ViewConflict change) {
    String column = change.column();
    return "(%s, cast(%s as text), '%s')"
        .formatted(
            SYNTAX.literal(change.relation()),
            column == null ? "null" : SYNTAX.literal(column),
            change.action());
  }
}
