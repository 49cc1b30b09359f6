package io.hubline.internal.input.column;

import io.hubline.CancelledException;
import io.hubline.HublineException;
import io.hubline.RefusedException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.zip.ZipException;

/** A place in an input and what is wrong there. Whoever knows the input's name refuses it. */
public class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_SHOWN = 60;

  public BadInput(String placeAndCause) {
    super(placeAndCause, null, false, false);
  }

  public static BadValue at(String place, InputColumn column, String cause) {
    return new BadValue((place.isEmpty() ? "" : place + ", ") + column.label() + ": " + cause);
  }

  /** Returns the refusal of a file that the system would not hand over. */
  public static HublineException unreadable(String origin, IOException failure) {
    if (Thread.currentThread().isInterrupted()) {
      return cancelled();
    }
    String cause;
    if (failure instanceof NoSuchFileException) {
      cause = "there is no such file";
    } else if (failure instanceof AccessDeniedException) {
      cause = "there is no permission to read it";
    } else if (failure instanceof ZipException) {
      cause = "its gzip data is damaged or cut short";
    } else {
      cause = "reading failed: " + failure.getMessage();
    }
    return new RefusedException("Cannot load " + origin + ": " + cause, failure);
  }

  public static CancelledException cancelled() {
    return new CancelledException("Reading the input was cancelled");
  }

  /** Throws if the thread has been interrupted. */
  public static void stopIfCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw cancelled();
    }
  }

  public RefusedException refusing(String origin) {
    return new RefusedException("Cannot load " + origin + ": " + getMessage());
  }

  /** Returns the start of a text, in quotes, with nothing in it that a terminal would act on. */
  public static String quote(String text) {
    StringBuilder shown = new StringBuilder("'");
    text.codePoints()
        .limit(MAX_SHOWN)
        .forEach(
            c -> {
              int kind = Character.getType(c);
              boolean hidden =
                  kind == Character.CONTROL
                      || kind == Character.FORMAT
                      || kind == Character.SURROGATE;
              shown.append(hidden ? String.format("\\u%04x", c) : Character.toString(c));
            });
    return shown + (text.codePointCount(0, text.length()) > MAX_SHOWN ? "...'" : "'");
  }
}
