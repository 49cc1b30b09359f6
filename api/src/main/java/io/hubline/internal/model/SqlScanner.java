package io.hubline.internal.model;

import io.hubline.spi.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cuts a user's SQL into tokens. All that looks into such SQL starts here. */
public final class SqlScanner {
  private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");
  private static final SqlScanner STANDARD = new SqlScanner(false, false, List.of("--"));
  private static final SqlScanner ESCAPING = new SqlScanner(true, false, List.of("--"));

  /** The first that matches counts. A block comment's end is found apart, as comments nest. */
  private final Map<SqlToken.Kind, Pattern> patterns = new LinkedHashMap<>();

  private SqlScanner(
      boolean backslashEscapes, boolean doubleQuotedText, List<String> commentMarks) {
    define(SqlToken.Kind.SPACE, "\\s++");
    define(
        SqlToken.Kind.COMMENT,
        commentMarks.stream()
            .map(Pattern::quote)
            .collect(Collectors.joining("|", "(?:", ")[^\\r\\n]*+")));
    define(
        SqlToken.Kind.LITERAL,
        backslashEscapes ? escaped('\'') : plain('\''),
        "[eE]" + escaped('\''),
        "(\\$(?:[A-Za-z_]\\w*+)?\\$).*?\\1",
        doubleQuotedText ? "[rR]'[^']*+'|[rR]\"[^\"]*+\"|" + escaped('"') : "(?!)");
    define(SqlToken.Kind.QUOTED, plain('"'), plain('`'));
    define(SqlToken.Kind.WORD, "[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_$]*+");
    define(SqlToken.Kind.PLACEHOLDER, "\\{[^{}'\":;\\r\\n]++}");
    define(SqlToken.Kind.UNCLOSED, "['\"`]|/\\*");
    define(SqlToken.Kind.SYMBOL, ".");
  }

  /** Returns the tokens as an engine reads them. */
  public static List<SqlToken> scan(String sql, Syntax syntax) {
    return new SqlScanner(
            syntax.literal("\\").equals("'\\\\'"),
            !syntax.quote("name").startsWith("\""),
            syntax.lineCommentMarks())
        .tokens(sql);
  }

  /**
   * Returns the tokens of SQL for any engine. Backslashes escape in strings only if the SQL cannot
   * be read otherwise.
   */
  public static List<SqlToken> scan(String sql) {
    List<SqlToken> tokens = STANDARD.tokens(sql);
    return tokens.stream()
            .anyMatch(token -> token.kind() == SqlToken.Kind.UNCLOSED || token.is("\\"))
        ? ESCAPING.tokens(sql)
        : tokens;
  }

  private void define(SqlToken.Kind kind, String... alternatives) {
    patterns.put(kind, Pattern.compile(String.join("|", alternatives), Pattern.DOTALL));
  }

  private static String plain(char quote) {
    return "Q(?:[^Q]++|QQ)*+Q".replace('Q', quote);
  }

  private static String escaped(char quote) {
    return "Q(?:[^Q\\\\]++|\\\\.|QQ)*+Q".replace('Q', quote);
  }

  private List<SqlToken> tokens(String sql) {
    List<SqlToken> tokens = new ArrayList<>();
    int line = 1;
    int start = 0;
    while (start < sql.length()) {
      SqlToken token = next(sql, start, line);
      tokens.add(token);
      start += token.text().length();
      line += (int) token.text().chars().filter(c -> c == '\n').count();
    }
    return tokens;
  }

  private SqlToken next(String sql, int start, int line) {
    OptionalInt end = sql.startsWith("/*", start) ? commentEnd(sql, start) : OptionalInt.empty();
    if (end.isPresent()) {
      return new SqlToken(SqlToken.Kind.COMMENT, sql.substring(start, end.getAsInt()), line);
    }
    for (Map.Entry<SqlToken.Kind, Pattern> kind : patterns.entrySet()) {
      Matcher match = kind.getValue().matcher(sql).region(start, sql.length());
      if (match.lookingAt()) {
        return new SqlToken(kind.getKey(), match.group(), line);
      }
    }
    throw new IllegalStateException("Any character is a symbol");
  }

  /** A comment whose inner ones are not all closed is for an engine that does not nest them. */
  private static OptionalInt commentEnd(String sql, int start) {
    Matcher mark = COMMENT_MARK.matcher(sql).region(start, sql.length());
    int depth = 0;
    while (mark.find()) {
      depth += mark.group().equals("/*") ? 1 : -1;
      if (depth == 0) {
        return OptionalInt.of(mark.end());
      }
    }
    int first = sql.indexOf("*/", start + 2);
    return first < 0 ? OptionalInt.empty() : OptionalInt.of(first + 2);
  }
}
