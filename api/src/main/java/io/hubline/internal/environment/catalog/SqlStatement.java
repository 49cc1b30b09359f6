package io.hubline.internal.environment.catalog;

import io.hubline.internal.model.SqlName;
import io.hubline.internal.model.SqlToken;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One statement of a user's, whose placeholders such as <code>{vault}</code> are still in it. */
public record SqlStatement(List<SqlToken> tokens) {
  private static final String[] QUERIES = {
    "select",
    "with",
    "from",
    "values",
    "table",
    "show",
    "describe",
    "desc",
    "summarize",
    "pivot",
    "unpivot"
  };
  private static final String[] WRITES = {
    "insert",
    "update",
    "delete",
    "merge",
    "create",
    "declare",
    "execute",
    "refresh",
    "copy",
    "alter",
    "drop",
    "truncate"
  };

  /**
   * Returns the statements between the semicolons of some SQL.
   *
   * @throws IllegalArgumentException if a quote or comment is not closed
   */
  public static List<SqlStatement> split(List<SqlToken> tokens) {
    List<SqlStatement> statements = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= tokens.size(); end++) {
      if (end == tokens.size() || tokens.get(end).is(";")) {
        List<SqlToken> own =
            tokens.subList(start, end).stream().dropWhile(token -> !token.isCode()).toList();
        if (!own.isEmpty()) {
          statements.add(new SqlStatement(own));
        }
        start = end + 1;
      } else if (tokens.get(end).kind() == SqlToken.Kind.UNCLOSED) {
        SqlToken open = tokens.get(end);
        throw new IllegalArgumentException(
            "the " + open.text() + " at line " + open.line() + " is never closed");
      }
    }
    return statements;
  }

  /** Returns the line on which it starts. */
  public int line() {
    return tokens.get(0).line();
  }

  /**
   * Returns its text with a schema for each placeholder. Quotes and comments stay as written.
   *
   * @throws IllegalArgumentException if an unknown placeholder qualifies a name
   */
  public String filledIn(Syntax syntax, Map<String, SchemaName> variables) {
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < tokens.size(); at++) {
      SqlToken token = tokens.get(at);
      SchemaName schema = null;
      if (token.kind() == SqlToken.Kind.PLACEHOLDER) {
        schema = variables.get(token.text().substring(1, token.text().length() - 1));
        if (schema == null && at + 1 < tokens.size() && tokens.get(at + 1).is(".")) {
          throw new IllegalArgumentException(
              "%s at line %s is no schema of the model. %s"
                  .formatted(
                      token.text(),
                      token.line(),
                      variables.isEmpty()
                          ? "Name a model that has it"
                          : "There are: " + String.join(", ", variables.keySet())));
        }
      }
      text.append(schema == null ? token.text() : syntax.name(schema.parts()));
    }
    return text.toString().stripTrailing();
  }

  /** Returns whether it only reads, as far as its words show. */
  public boolean isQuery() {
    List<SqlToken> code = code();
    // An explained statement may be run too, so it counts as that statement.
    Predicate<SqlToken> leadsUp =
        code.get(0).is("explain")
            ? token -> !token.is(QUERIES) && !token.is(WRITES)
            : token -> token.is("(");
    List<SqlToken> body = code.stream().dropWhile(leadsUp).toList();
    return !body.isEmpty()
        && body.get(0).is(QUERIES)
        && IntStream.range(1, body.size() - 1)
            .noneMatch(at -> writes(body.get(at - 1), body.get(at), body.get(at + 1)));
  }

  /** Finds a write in or after a WITH clause, or a SELECT INTO. A verb can also name a column. */
  private static boolean writes(SqlToken before, SqlToken word, SqlToken next) {
    return !before.is(".", "as")
        && switch (word.kind() == SqlToken.Kind.WORD ? word.name() : "") {
          case "into" -> !next.is("name");
          case "insert" -> next.is("overwrite");
          case "delete" -> next.is("from") && !before.is("select", ",");
          case "update" -> next.isName() && !before.is("select", ",", "for", "key");
          default -> false;
        };
  }

  /** Returns whether it names a schema, by itself or as a qualifier, in any letter case. */
  public boolean names(SchemaName schema) {
    String wanted = schema.name().toLowerCase(Locale.ROOT);
    List<SqlName> names = SqlName.in(tokens);
    boolean isAlias = declares(names, wanted);
    boolean choosesSchema = code().get(0).is("use", "set");
    boolean amongSchemas = false;
    for (SqlName name : names) {
      SqlToken before = name.before();
      amongSchemas =
          before != null
              && (before.is("schema", "database", "namespace", "search_path")
                  || (amongSchemas && before.is(",", "if", "not", "exists", "to", "=")));
      int at = name.parts().indexOf(wanted);
      int following = name.parts().size() - 1 - at;
      if (at < 0 || (at > 0 && !isCatalogOf(name.parts().get(at - 1), schema))) {
        continue;
      }
      if (following == 0
          ? choosesSchema || amongSchemas
          : following > 1 || name.isTable() || !isAlias) {
        return true;
      }
    }
    // In these statements a string is a name.
    return choosesSchema
        && code().stream()
            .filter(token -> token.kind() == SqlToken.Kind.LITERAL)
            .anyMatch(token -> List.of(token.name().split("['\",.\\s]+")).contains(wanted));
  }

  private static boolean isCatalogOf(String part, SchemaName schema) {
    return schema.catalog() == null
        ? !part.startsWith("{")
        : part.equalsIgnoreCase(schema.catalog());
  }

  /** Returns whether a table has a name or an alias, so that it may qualify a column. */
  private static boolean declares(List<SqlName> names, String alias) {
    boolean afterTable = false;
    for (SqlName name : names) {
      SqlToken before = name.before();
      boolean isAlias = before != null && (before.is("as", ")") || (afterTable && before.isName()));
      if ((name.isTable() || isAlias) && name.last().equals(alias)) {
        return true;
      }
      afterTable = name.isTable();
    }
    return false;
  }

  private List<SqlToken> code() {
    return tokens.stream().filter(SqlToken::isCode).toList();
  }
}
