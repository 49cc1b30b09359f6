package io.hubline.internal.input;

import io.hubline.internal.input.text.Undecodable;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Decodes a model or a script. */
public final class Utf8 {
  private static final String ADVICE = "; save the file as UTF-8";

  private Utf8() {}

  /**
   * Returns the text, without any byte-order mark.
   *
   * @throws CharConversionException with the place and the remedy, if the bytes are not UTF-8
   */
  public static String text(byte[] bytes) throws IOException {
    String text;
    try {
      text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException invalid) {
      throw new CharConversionException(
          Undecodable.find(new ByteArrayInputStream(bytes), StandardCharsets.UTF_8) + ADVICE);
    }
    if (text.indexOf(0) >= 0) {
      throw new CharConversionException("it has zero bytes, as UTF-16 has" + ADVICE);
    }
    return text.startsWith("\ufeff") ? text.substring(1) : text;
  }
}
