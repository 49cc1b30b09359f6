package io.hubline.internal.input.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/** Finds the place of bytes that a decoder has refused, which the decoder does not give. */
public final class Undecodable {
  /** The second half of a surrogate pair, which no decoder yields alone. */
  private static final char INVALID = '\udc00';

  private Undecodable() {}

  /** Returns the place and the cause, for a message. The stream is left open. */
  public static String find(InputStream bytes, Charset charset) throws IOException {
    CharsetDecoder decoder =
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(INVALID));
    Reader text = new BufferedReader(new InputStreamReader(bytes, decoder));
    long line = 1;
    long character = 1;
    char before = 0;
    for (int c; (c = text.read()) >= 0; before = (char) c) {
      if (c == INVALID && !Character.isHighSurrogate(before)) {
        break;
      } else if (c == '\r' || c == '\n') {
        line += c == '\n' && before == '\r' ? 0 : 1;
        character = 1;
      } else if (!Character.isLowSurrogate((char) c)) {
        character++;
      }
    }
    return "line " + line + ": the bytes at character " + character + " are not text in " + charset;
  }
}
