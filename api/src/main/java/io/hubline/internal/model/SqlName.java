package io.hubline.internal.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A name in a user's SQL, qualified or not.
 *
 * @param parts in lower case, without quotes
 * @param before the token before it, or null at the start
 * @param isTable whether it stands where only a table or a view can
 */
public record SqlName(List<String> parts, @Nullable SqlToken before, boolean isTable) {
  private static final String[] START_TABLES = {
    "from",
    "join",
    "using",
    "into",
    "update",
    "table",
    "view",
    "truncate",
    "copy",
    "references",
    "clone",
    "pivot",
    "unpivot"
  };
  private static final String[] PRECEDE_TABLE = {",", "(", "only", "lateral", "exists", "like"};
  private static final String[] END_TABLES = {
    "select",
    "where",
    "group",
    "having",
    "order",
    "window",
    "qualify",
    "limit",
    "set",
    "values",
    "returning",
    ";"
  };

  /** Returns every name, and so every keyword too, outside strings and comments. */
  public static List<SqlName> in(List<SqlToken> tokens) {
    List<SqlToken> code = tokens.stream().filter(SqlToken::isCode).toList();
    List<SqlName> names = new ArrayList<>();
    Deque<Boolean> outer = new ArrayDeque<>();
    boolean amongTables = false;
    int at = 0;
    while (at < code.size()) {
      SqlToken before = at == 0 ? null : code.get(at - 1);
      SqlToken token = code.get(at++);
      boolean isTable =
          amongTables && before != null && (before.is(START_TABLES) || before.is(PRECEDE_TABLE));
      if (token.isName()) {
        List<String> parts = new ArrayList<>(List.of(token.name()));
        while (at + 1 < code.size() && code.get(at).is(".") && code.get(at + 1).isName()) {
          parts.add(code.get(at + 1).name());
          at += 2;
        }
        names.add(new SqlName(List.copyOf(parts), before, isTable));
      }
      if (token.is("(")) {
        outer.push(amongTables);
        amongTables = isTable;
      } else if (token.is(")") && !outer.isEmpty()) {
        amongTables = outer.pop();
      } else if (token.is(START_TABLES)) {
        amongTables = true;
      } else if (token.is(END_TABLES)) {
        amongTables = false;
      }
    }
    return names;
  }

  public String last() {
    return parts.get(parts.size() - 1);
  }

  /** Returns the part that follows a qualifier, which is given in any letter case. */
  public Optional<String> after(String qualifier) {
    int at = parts.indexOf(qualifier.toLowerCase(Locale.ROOT));
    return at < 0 || at == parts.size() - 1 ? Optional.empty() : Optional.of(parts.get(at + 1));
  }
}
