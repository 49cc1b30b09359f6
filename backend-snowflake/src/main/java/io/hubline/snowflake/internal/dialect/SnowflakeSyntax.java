package io.hubline.snowflake.internal.dialect;

import io.hubline.ColumnType;
import io.hubline.HashAlgorithm;
import io.hubline.RefusedException;
import io.hubline.spi.TableName;
import io.hubline.support.standard.StandardSyntax;
import java.util.HexFormat;
import java.util.List;

/** Snowflake's names, literals and types. */
final class SnowflakeSyntax extends StandardSyntax {
  private static final int MAX_SCALE = 37;
  private static final char NO_BREAK_SPACE = 0xa0;

  @Override
  public String quote(String identifier) {
    return StoredNames.quote(identifier);
  }

  /** A view resolves a bare name in its own schema, so a clone of the schema reads its own rows. */
  @Override
  public List<String> siblingName(TableName table) {
    return List.of(table.name());
  }

  @Override
  public List<String> lineCommentMarks() {
    return List.of("--", "//");
  }

  @Override
  public String literal(Object value) {
    return value instanceof Double
        ? "cast('" + ValueText.of(value) + "' as float)"
        : super.literal(value);
  }

  @Override
  protected String dateLiteral(String day) {
    return "to_date('" + day + "', " + ValueText.DATE_FORMAT + ")";
  }

  @Override
  protected String timestampLiteral(String time) {
    return "to_timestamp_ntz('" + time + "', " + ValueText.TIMESTAMP_FORMAT + ")";
  }

  @Override
  protected String binaryLiteral(String hex) {
    return "to_binary('" + hex + "', 'HEX')";
  }

  @Override
  protected String textLiteral(String value) {
    StringBuilder sql = new StringBuilder("'");
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      switch (c) {
        case '\'' -> sql.append("''");
        case '\\' -> sql.append("\\\\");
        case '\t' -> sql.append("\\t");
        case '\n' -> sql.append("\\n");
        case '\r' -> sql.append("\\r");
        default -> {
          if (Character.isISOControl(c) || c == NO_BREAK_SPACE) {
            sql.append("\\u").append(HexFormat.of().toHexDigits(c));
          } else {
            sql.append(c);
          }
        }
      }
    }
    return sql.append('\'').toString();
  }

  @Override
  public String type(ColumnType type) {
    if (type.scale() > MAX_SCALE) {
      throw new RefusedException(
          "Cannot use " + type + " on Snowflake: it keeps at most 37 digits after the point");
    }
    return switch (type.kind()) {
      case TEXT -> "varchar";
      case INTEGER -> "number(10,0)";
      case BIGINT -> "number(19,0)";
      case DECIMAL -> "number(" + type.precision() + "," + type.scale() + ")";
      case DOUBLE -> "float";
      case BOOLEAN -> "boolean";
      case DATE -> "date";
      case TIMESTAMP -> "timestamp_ntz(6)";
      case BINARY -> "binary";
    };
  }

  @Override
  public String hashType(HashAlgorithm algorithm) {
    return "binary(" + algorithm.length() + ")";
  }
}
