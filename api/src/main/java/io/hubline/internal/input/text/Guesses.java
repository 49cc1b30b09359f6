package io.hubline.internal.input.text;

import java.util.regex.Pattern;

/** All that is guessed about a text file whose source does not declare it. Add nothing here. */
public final class Guesses {
  static final String SEPARATORS = ",;\t|";

  private static final Pattern JSON_START =
      Pattern.compile("(?:\\s*null[ \\t]*[\\r\\n]){0,100}+\\s*(\\{\\s*[\"}]|\\[\\s*[{\\]])");
  private static final Pattern JSON_NAME = Pattern.compile("(?is).*\\.(nd)?jsonl?(\\.gz)?");
  private static final Pattern TSV_NAME = Pattern.compile("(?is).*\\.(tsv|tab)(\\.gz)?");

  private Guesses() {}

  /** Returns whether a file is JSON, by its name and its first characters. */
  public static boolean isJson(String name, String start) {
    return JSON_START.matcher(start).lookingAt() || JSON_NAME.matcher(name).matches();
  }

  /** Returns the separators to try, the likeliest first. */
  static String separators(String name) {
    return TSV_NAME.matcher(name).matches() ? "\t,;|" : SEPARATORS;
  }
}
