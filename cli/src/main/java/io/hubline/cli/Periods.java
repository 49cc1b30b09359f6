package io.hubline.cli;

import io.hubline.UserText;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's period as a model's is read. */
final class Periods implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    try {
      return UserText.period(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
