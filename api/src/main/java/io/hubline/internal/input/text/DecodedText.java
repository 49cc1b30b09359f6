package io.hubline.internal.input.text;

import io.hubline.internal.input.column.BadInput;
import io.hubline.spi.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file's characters, which can be read many times. Bytes that spell none are never replaced. */
public final class DecodedText {
  private static final String ADVICE =
      "; save it as UTF-8, or declare its encoding as the source's file.encoding";

  /** Such a line is valid UTF-8, but is what UTF-16 looks like without its byte-order mark. */
  private static final Pattern ZERO_IN_FIRST_LINE = Pattern.compile("[^\\n\\x00]*\\n?\\x00");

  private final Content content;
  private final Charset charset;

  /** The text, once it is known to be short. It is then not decoded again. */
  private @Nullable String whole;

  /** Work on a text. */
  public interface Work<T> {
    T on(DecodedText text) throws IOException;
  }

  private DecodedText(Content content, Charset charset) {
    this.content = content;
    this.charset = charset;
  }

  /** Does the work in the encoding that a byte-order mark or the source gives, or else in UTF-8. */
  public static <T> T read(TextFile.Bytes bytes, @Nullable String declared, Work<T> work)
      throws IOException {
    Content content = new Content(bytes);
    ForeignFormats.refuse(content.head());
    Optional<Charset> marked = content.markedCharset();
    if (marked.isPresent()) {
      String mark = marked.get().name();
      if (declared != null && !mark.startsWith(declared) && !declared.contains(mark)) {
        throw new BadInput(
            "it starts with the byte-order mark of "
                + mark
                + ", but the source's file.encoding is "
                + declared);
      }
      return new DecodedText(content, marked.get())
          .run(
              work,
              ", which its byte-order mark names; repair the file, or remove the mark and declare the source's file.encoding");
    } else if (declared != null) {
      return new DecodedText(content, Charset.forName(declared))
          .run(work, ", which is the source's file.encoding");
    } else if (ZERO_IN_FIRST_LINE.matcher(content.head()).lookingAt()) {
      throw new BadInput(
          "line 1: it has a zero byte, so it is binary or not UTF-8; if it is text, such as UTF-16LE"
              + " with no byte-order mark, declare the source's file.encoding");
    }
    return new DecodedText(content, StandardCharsets.UTF_8).run(work, ADVICE);
  }

  private <T> T run(Work<T> work, String advice) throws IOException {
    try {
      return work.on(this);
    } catch (CharacterCodingException invalid) {
      try (InputStream bytes = content.openText()) {
        throw new BadInput(Undecodable.find(bytes, charset) + advice);
      }
    }
  }

  /** Opens the characters, after any byte-order mark. */
  public Reader open() throws IOException {
    return whole != null
        ? new StringReader(whole)
        : new InputStreamReader(content.openText(), charset.newDecoder());
  }

  /** Returns the part of the text in which the header lies, which is empty if the file is blank. */
  public String start() throws IOException {
    String text = first(TextLimits.HEADER_CHARS);
    whole = text.length() < TextLimits.HEADER_CHARS ? text : null;
    return whole != null && text.isBlank() ? "" : text;
  }

  /** Returns at least this many characters, or all if there are fewer. */
  private String first(int characters) throws IOException {
    StringBuilder start = new StringBuilder();
    try (Reader reader = open()) {
      char[] buffer = new char[8192];
      for (int n; start.length() < characters && (n = reader.read(buffer)) >= 0; ) {
        start.append(buffer, 0, n);
      }
    }
    return start.toString();
  }
}
