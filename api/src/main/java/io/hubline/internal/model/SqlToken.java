package io.hubline.internal.model;

import java.util.List;
import java.util.Locale;

/**
 * A piece of a user's SQL. The texts of all its tokens, joined, are the SQL again.
 *
 * @param line the line on which it starts, from 1
 */
public record SqlToken(Kind kind, String text, int line) {
  /** What a token is. */
  public enum Kind {
    SPACE,
    COMMENT,
    /** A string, with its quotes. */
    LITERAL,
    /** A name in quotes. */
    QUOTED,
    /** A keyword, a bare name or a number. */
    WORD,
    /** A name in braces, such as <code>{vault}</code>. */
    PLACEHOLDER,
    /** The start of a quote or comment that never ends. */
    UNCLOSED,
    SYMBOL
  }

  /** Returns whether it is neither space nor a comment. */
  public boolean isCode() {
    return kind != Kind.SPACE && kind != Kind.COMMENT;
  }

  /** Returns whether it can be a part of a qualified name. */
  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED || kind == Kind.PLACEHOLDER;
  }

  /** Returns whether it is one of some keywords or symbols, which are given in lower case. */
  public boolean is(String... texts) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && List.of(texts).contains(name());
  }

  /** Returns its text in lower case, and without the quotes of a quoted name. */
  public String name() {
    String quote = text.substring(0, 1);
    String bare =
        kind == Kind.QUOTED
            ? text.substring(1, text.length() - 1).replace(quote + quote, quote)
            : text;
    return bare.toLowerCase(Locale.ROOT);
  }
}
