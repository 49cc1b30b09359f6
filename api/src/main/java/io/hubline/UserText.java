package io.hubline;

import io.hubline.internal.input.Utf8;
import io.hubline.internal.model.Durations;
import java.io.IOException;
import java.time.Duration;

/** Reads what a user has written by the rules of a model file, for tools that take such text. */
public final class UserText {
  private UserText() {}

  /**
   * Reads a length of time such as {@code 7d}.
   *
   * @throws IllegalArgumentException unless the text is a whole number and one of w, d, h, m and s
   */
  public static Duration period(String text) {
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("'" + text + "' is not " + Durations.EXPECTED, e);
    }
  }

  /**
   * Decodes a UTF-8 file, such as a script, and removes its byte-order mark.
   *
   * @throws IOException with the place and the remedy, if the bytes are not UTF-8
   */
  public static String decode(byte[] bytes) throws IOException {
    return Utf8.text(bytes);
  }
}
