package io.hubline.internal.undo.erase;

import io.hubline.ColumnType;
import io.hubline.RefusedException;
import io.hubline.internal.batch.stage.StageColumns;
import io.hubline.internal.batch.stage.StageQuery;
import io.hubline.internal.input.Intake;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.SourceColumn;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.hash.Digests;
import io.hubline.internal.sql.hash.HashInput;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.RejectKeys;
import io.hubline.spi.StatementException;
import io.hubline.spi.Workspace;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out the hash keys of one source's rejects that were stored without them. */
final class UnkeyedRejects {
  private static final Logger LOG = LoggerFactory.getLogger(UnkeyedRejects.class);
  private static final String DIGEST = "hubline_digest";

  private final Vault vault;
  private final Person person;
  private final Source source;

  /** The keys that a load finds in the rows with a bad value, by each row's digest. */
  private final Map<String, RejectKeys> staged = new HashMap<>();

  UnkeyedRejects(InputCopies copies, Source source, List<Reject> rejects) {
    this.vault = copies.vault();
    this.person = copies.person();
    this.source = source;
    List<Reject> asRead =
        rejects.stream().filter(reject -> reject.keys() == null && reject.asRead()).toList();
    if (!asRead.isEmpty() && source.mapping().keys().keySet().stream().anyMatch(person::isOf)) {
      try {
        stage(copies, asRead);
      } catch (RefusedException | StatementException e) {
        LOG.warn(
            "Source {} cannot read some of its rejects again, so their values are searched for the key",
            source.name());
      }
    }
  }

  /** Such a row has its key as the input spelt it, so it is read again as a load would. */
  private void stage(InputCopies copies, List<Reject> rejects) {
    StringBuilder lines = new StringBuilder();
    for (Reject reject : rejects) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>(reject.fields());
      fields.put(DIGEST, reject.digest());
      lines.append(Reject.json(fields)).append('\n');
    }
    List<SourceColumn> columns =
        Sql.all(
            source.mapping().columns(),
            List.of(new SourceColumn(DIGEST, ColumnType.TEXT, null, null, null)));
    Source reader = source.withColumns(columns);
    Workspace.Work work =
        new Intake(vault.sql(), copies.engine().workspace())
            .stream(
                copies.session(),
                person.workTable(vault),
                new ByteArrayInputStream(lines.toString().getBytes(StandardCharsets.UTF_8)),
                "rejects.jsonl",
                Intake.Shape.of(reader));
    try {
      Field<?> keys =
          RejectKeys.of(
              vault,
              source.mapping().keys().keySet(),
              role -> Sql.column(StageColumns.hashKey(role)));
      Select<?> query =
          DSL.select(Sql.column(DIGEST), keys.as("_keys"))
              .from(StageQuery.of(vault, reader, work.table()).asTable("stage"));
      for (List<@Nullable Object> row :
          copies.session().query(vault.sql().render(query)).values()) {
        staged.put(String.valueOf(row.get(0)), RejectKeys.parse(String.valueOf(row.get(1))));
      }
    } finally {
      work.drop(copies.session());
    }
  }

  RejectKeys keysOf(Reject reject) {
    List<RejectKeys.Key> keys = new ArrayList<>();
    for (Role role : source.mapping().keys().keySet()) {
      Stream.ofNullable(staged.get(reject.digest()))
          .flatMap(found -> found.keys().stream())
          .filter(key -> key.role().equals(role.name()) && !key.hashKey().matches("0+"))
          .map(RejectKeys.Key::hashKey)
          .findFirst()
          .or(() -> fromFields(reject, role))
          .ifPresent(hash -> keys.add(new RejectKeys.Key(role.hub().name(), role.name(), hash)));
    }
    return new RejectKeys(keys);
  }

  /** If the row has no field for a part of the key, any of its values may be that part. */
  private Optional<String> fromFields(Reject reject, Role role) {
    Map<String, @Nullable Object> byColumn = new HashMap<>();
    reject
        .fields()
        .forEach(
            (field, value) ->
                Reject.columnOf(source, field).ifPresent(name -> byColumn.put(name, value)));
    List<String> key = Objects.requireNonNull(source.mapping().keys().get(role));
    if (!byColumn.keySet().containsAll(key)) {
      return person.isOf(role) && person.isAmong(leaves(reject.fields()).toList())
          ? Optional.of(person.hashKey())
          : Optional.empty();
    }
    List<@Nullable String> parts = new ArrayList<>();
    key.forEach(name -> parts.add(part(byColumn.get(name), source.mapping().column(name).type())));
    String text = HashInput.key(Person.treated(role.hub(), parts));
    return Optional.of(HexFormat.of().formatHex(Digests.of(vault.algorithm()).ofText(text)));
  }

  /** A number is a key part by its value, however the input spelt it. */
  private static @Nullable String part(@Nullable Object value, ColumnType type) {
    if (value == null) {
      return null;
    }
    String text = value.toString().strip();
    boolean number = !type.equals(ColumnType.TEXT) && text.matches("[+-]?\\d+(\\.\\d+)?");
    return number && !type.equals(ColumnType.BINARY)
        ? HashInput.text(new BigDecimal(text))
        : value.toString();
  }

  private static Stream<String> leaves(@Nullable Object value) {
    if (value instanceof Map<?, ?> members) {
      return members.values().stream().flatMap(UnkeyedRejects::leaves);
    }
    return value instanceof Collection<?> elements
        ? elements.stream().flatMap(UnkeyedRejects::leaves)
        : Stream.ofNullable(value).map(Object::toString);
  }
}
