package io.hubline.spi;

import io.hubline.ColumnType;
import io.hubline.HashAlgorithm;
import java.util.List;
import java.util.stream.Collectors;
import org.jooq.DSLContext;

/** Names, literals and types. Whatever a name or a text holds, it stays a name or a text. */
public interface Syntax {
  /** Returns the context that renders trees, with values inlined. */
  DSLContext rendering();

  /** Returns one quoted identifier. */
  String quote(String identifier);

  /** Returns a quoted, qualified name. */
  default String name(List<String> parts) {
    return parts.stream().map(this::quote).collect(Collectors.joining("."));
  }

  default String name(TableName table) {
    return name(table.parts());
  }

  /** Returns the name by which a view refers to a table or view of its own schema. */
  default List<String> siblingName(TableName table) {
    return table.parts();
  }

  /**
   * Returns a literal that means the same under every session setting.
   *
   * @param value of one of the Java types of {@link ColumnType}
   */
  String literal(Object value);

  /** Returns each mark that starts a comment up to the end of its line. */
  default List<String> lineCommentMarks() {
    return List.of("--");
  }

  /** Returns the engine's type, as DDL and casts spell it. */
  String type(ColumnType type);

  /** Returns the engine's type for a digest. */
  String hashType(HashAlgorithm algorithm);

  /** Returns a literal of {@link #hashType}. */
  default String hashLiteral(HashAlgorithm algorithm, byte[] digest) {
    return literal(digest);
  }
}
