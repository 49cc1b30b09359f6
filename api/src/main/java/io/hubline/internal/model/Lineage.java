package io.hubline.internal.model;

import io.hubline.spi.SchemaName;
import io.hubline.spi.Syntax;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jooq.QueryPart;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/** Finds the tables and columns that a user's SQL names, without parsing it. */
public final class Lineage {
  /** Stands for the vault's schema in the current environment. */
  public static final String VAULT = "{vault}";

  private Lineage() {}

  /** Returns each name in <code>{vault}.name</code>, in lower case, over all backends' variants. */
  public static Set<String> tablesNamed(SqlText sql) {
    return find(sql, name -> name.after(VAULT));
  }

  /** Returns those names, and the tables that are selected from under the vault's own name. */
  public static Set<String> tablesRead(SqlText sql, SchemaName vault) {
    return find(
        sql,
        name -> name.after(VAULT).or(() -> name.after(vault.name()).filter(any -> name.isTable())));
  }

  private static Set<String> find(SqlText sql, Function<SqlName, Optional<String>> table) {
    QueryPart tree = sql.tree();
    Collection<String> texts =
        tree == null
            ? sql.byBackend().values()
            : List.of(DSL.using(SQLDialect.DEFAULT).render(tree));
    return texts.stream()
        .flatMap(text -> SqlName.in(SqlScanner.scan(text)).stream())
        .flatMap(name -> table.apply(name).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Returns every word of some SQL that could name a column, in lower case. */
  public static Set<String> words(String sql) {
    return SqlScanner.scan(sql).stream()
        .filter(SqlToken::isName)
        .map(SqlToken::name)
        .collect(Collectors.toSet());
  }

  /** Returns SQL without comments, and with single spaces only where they part two words. */
  public static String withoutLayout(String sql) {
    StringBuilder text = new StringBuilder();
    boolean gap = false;
    for (SqlToken token : SqlScanner.scan(sql)) {
      if (token.isCode()) {
        if (gap
            && !text.isEmpty()
            && isWordPart(text.charAt(text.length() - 1))
            && isWordPart(token.text().charAt(0))) {
          text.append(' ');
        }
        text.append(token.text());
      }
      gap = !token.isCode();
    }
    return text.toString();
  }

  private static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c) || "_'\"`".indexOf(c) >= 0;
  }

  /**
   * Returns SQL with a schema in place of each {@link #VAULT} outside quotes and comments.
   *
   * @param qualifier what a name in that schema is qualified with, which may be nothing
   */
  public static String withVault(
      String sql, Syntax syntax, SchemaName schema, List<String> qualifier) {
    List<SqlToken> tokens = SqlScanner.scan(sql, syntax);
    StringBuilder text = new StringBuilder();
    int at = 0;
    while (at < tokens.size()) {
      SqlToken token = tokens.get(at++);
      if (token.kind() != SqlToken.Kind.PLACEHOLDER || !token.name().equals(VAULT)) {
        text.append(token.text());
      } else if (at < tokens.size() && tokens.get(at).is(".")) {
        text.append(qualifier.isEmpty() ? "" : syntax.name(qualifier) + ".");
        at++;
      } else {
        text.append(syntax.name(schema.parts()));
      }
    }
    return text.toString();
  }

  /** Returns SQL in which some tables of a schema are named without that schema. */
  public static String unqualified(String sql, SchemaName schema, Set<String> tables) {
    List<SqlToken> tokens = SqlScanner.scan(sql);
    List<Integer> code =
        IntStream.range(0, tokens.size()).filter(at -> tokens.get(at).isCode()).boxed().toList();
    BiPredicate<Integer, String> reads =
        (at, text) -> at >= 0 && tokens.get(code.get(at)).name().equalsIgnoreCase(text);
    String catalog = schema.catalog();
    BitSet dropped = new BitSet();
    for (int at = 2; at < code.size(); at++) {
      if (tables.contains(tokens.get(code.get(at)).name())
          && reads.test(at - 1, ".")
          && reads.test(at - 2, schema.name())) {
        if (!reads.test(at - 3, ".")) {
          dropped.set(code.get(at - 2), code.get(at));
        } else if (catalog != null && reads.test(at - 4, catalog)) {
          dropped.set(code.get(at - 4), code.get(at));
        }
      }
    }
    return IntStream.range(0, tokens.size())
        .filter(at -> !dropped.get(at))
        .mapToObj(at -> tokens.get(at).text())
        .collect(Collectors.joining());
  }

  /** Returns generated SQL with its plain names unquoted, as a person would write them. */
  public static String withPlainNames(String sql, UnaryOperator<String> quote) {
    return SqlScanner.scan(sql).stream()
        .map(
            token ->
                token.name().matches("\\w+") && quote.apply(token.name()).equals(token.text())
                    ? token.name()
                    : token.text())
        .collect(Collectors.joining());
  }
}
