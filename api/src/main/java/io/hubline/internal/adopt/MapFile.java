package io.hubline.internal.adopt;

import io.hubline.RefusedException;
import io.hubline.internal.model.Definition;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * The user's corrections to the match.
 *
 * @param all the settings for every table
 * @param tables the settings of single tables, by the model's table name
 */
record MapFile(Settings all, Map<String, Settings> tables) {
  static final String FROM = "from";
  static final String KEY = "key";
  static final String LOAD_TIME = "load_time";
  static final String RECORD_SOURCE = "record_source";
  static final String APPLIED_AT = "applied_at";
  static final String SEQUENCE = "sequence";

  /** The {@code from} of a table that is left empty. */
  static final String NONE = "none";

  private static final List<String> SHARED =
      List.of(LOAD_TIME, RECORD_SOURCE, APPLIED_AT, SEQUENCE);
  private static final Settings EMPTY = new Settings(Map.of(), Map.of());

  /** Names of the peer's table and columns, by setting and by the model's column. */
  record Settings(Map<String, String> names, Map<String, String> columns) {
    Optional<String> get(String setting) {
      return Optional.ofNullable(names.get(setting));
    }
  }

  Settings of(Target target) {
    return tables.getOrDefault(target.table(), EMPTY);
  }

  static MapFile read(@Nullable Path file, Definition model) {
    if (file == null) {
      return new MapFile(EMPTY, Map.of());
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      LoaderOptions options = new LoaderOptions();
      options.setAllowDuplicateKeys(false);
      Object document = new Yaml(new SafeConstructor(options)).load(bytes);
      Map<String, Object> top = mapping(document, "the file", Sql.all(SHARED, List.of("tables")));
      Map<String, Settings> tables = new LinkedHashMap<>();
      mapping(top.remove("tables"), "tables", model.targets().stream().map(Target::table).toList())
          .forEach((table, value) -> tables.put(table, settings(table, value)));
      return new MapFile(new Settings(texts(top), Map.of()), tables);
    } catch (IOException | YAMLException e) {
      String cause = e instanceof NoSuchFileException ? "there is no such file" : e.getMessage();
      throw new RefusedException("Cannot read the map " + file + ": " + cause, e);
    }
  }

  private static Settings settings(String table, Object value) {
    if (value instanceof String from) {
      return new Settings(Map.of(FROM, from), Map.of());
    }
    Map<String, Object> names =
        mapping(value, table, Sql.all(List.of(FROM, KEY, "columns"), SHARED));
    Map<String, String> columns = texts(mapping(names.remove("columns"), table + ".columns", null));
    return new Settings(texts(names), columns);
  }

  private static Map<String, Object> mapping(
      @Nullable Object value, String place, @Nullable List<String> allowed) {
    Map<String, Object> members = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, member) -> {
            if (allowed != null && !allowed.contains(String.valueOf(key))) {
              throw new YAMLException(
                  place
                      + " has the unknown key '"
                      + key
                      + "'. It takes "
                      + String.join(", ", allowed));
            } else if (member == null) {
              throw new YAMLException(place + " has no value for '" + key + "'");
            }
            members.put(String.valueOf(key), member);
          });
    } else if (value != null) {
      throw new YAMLException(place + " must be a mapping");
    }
    return members;
  }

  private static Map<String, String> texts(Map<String, Object> members) {
    Map<String, String> texts = new LinkedHashMap<>();
    members.forEach((key, value) -> texts.put(key, value.toString()));
    return texts;
  }
}
