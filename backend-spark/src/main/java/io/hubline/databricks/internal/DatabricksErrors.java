package io.hubline.databricks.internal;

import io.hubline.EngineException;
import io.hubline.spi.StatementException;
import io.hubline.support.jdbc.SqlStates;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the driver's failures, which quote the whole statement. */
final class DatabricksErrors {
  private static final Pattern SERVER_MESSAGE =
      Pattern.compile("(?s)(?:Error Message: |failed with error: \\[)(.*)");
  private static final Pattern TRAILER = Pattern.compile("(?:, Error code: |] for statement ).*");

  private static final Set<String> CONFLICT_STATES = Set.of("2D521", "40001");

  /** Some failures come with no SQLSTATE, and only name their condition or class. */
  private static final Pattern CONFLICT =
      Pattern.compile(
          "\\[DELTA_(CONCURRENT_|(METADATA|PROTOCOL)_CHANGED)|(Concurrent(Append|DeleteRead|DeleteDelete|Transaction|Write)|(Metadata|Protocol)Changed)Exception");

  private static final Pattern SESSION_ENDED = Pattern.compile("Invalid SessionHandle");
  private static final Pattern METADATA_CHANGED =
      Pattern.compile("DELTA_METADATA_CHANGED|MetadataChangedException");
  private static final Pattern MISSING =
      Pattern.compile(
          "TABLE_OR_VIEW_NOT_FOUND|DELTA_TABLE_NOT_FOUND|SCHEMA_NOT_FOUND|CATALOG_NOT_FOUND"
              + "|NO_SUCH_CATALOG");

  /** A table's past was vacuumed, has left its log, or was never recorded. */
  private static final Pattern PAST_IS_GONE =
      Pattern.compile(
          "DELTA_MISSING_CHANGE_DATA|DELTA_CHANGE_DATA_FEED_INCOMPATIBLE|FILE_NOT_FOUND"
              + "|FILE_NOT_EXIST|DELTA_VERSION_NOT_FOUND|DELTA_UNSUPPORTED_TIME_TRAVEL_BEYOND"
              + "|DELTA_TRUNCATED_TRANSACTION_LOG|DELTA_MISSING_FILES_UNEXPECTED_VERSION"
              + "|DELTA_VERSIONS_NOT_CONTIGUOUS|Cannot time travel");

  private static final Pattern HIDDEN_BY_POLICY =
      Pattern.compile("\\[\\w*(COLUMN_MASK|ROW_LEVEL_SECURITY)\\w*_FEATURE_NOT_SUPPORTED");

  private DatabricksErrors() {}

  /** Returns the server's reason, without the statement's text. */
  static String reason(SQLException failure, String statement) {
    String text = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    if (!statement.isBlank()) {
      text = text.replaceFirst(Pattern.quote(statement), "...");
    }
    Matcher server = SERVER_MESSAGE.matcher(text);
    if (server.find()) {
      // The lines after the first hold an excerpt of the statement, or its plan.
      return TRAILER.matcher(firstLine(server.group(1))).replaceFirst("");
    }
    Throwable cause = failure.getCause();
    return cause instanceof IOException
        ? firstLine(text) + ": " + firstLine(cause.toString())
        : firstLine(text);
  }

  private static String firstLine(String text) {
    return text.strip().lines().findFirst().orElse("");
  }

  /** Returns whether another writer committed first, so that the statement changed nothing. */
  static boolean isConflict(Exception failure) {
    String state = SqlStates.of(failure);
    return CONFLICT_STATES.contains(state)
        || (!state.startsWith("22") && !state.startsWith("42") && says(failure, CONFLICT));
  }

  /**
   * Returns whether a service did not answer, or the session has ended. A write may have committed
   * all the same.
   */
  static boolean isTransient(Exception failure) {
    return SqlStates.of(failure).equals("08S01") || says(failure, SESSION_ENDED);
  }

  /** Returns whether the table, schema or catalog that a statement names does not exist. */
  static boolean isMissing(EngineException failure) {
    return says(failure, MISSING);
  }

  /** Returns whether a table's earlier versions or changes can no longer be read. */
  static boolean isPastGone(EngineException failure) {
    return says(failure, PAST_IS_GONE);
  }

  /** Returns whether a table's past is closed to all, as it has a column mask or a row filter. */
  static boolean isHiddenByPolicy(EngineException failure) {
    return says(failure, HIDDEN_BY_POLICY);
  }

  static boolean says(Exception failure, Pattern words) {
    return words.matcher(String.valueOf(failure.getMessage())).find();
  }

  /** Returns what a read gives, or empty if the object that it names does not exist. */
  static <T> Optional<T> unlessMissing(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (StatementException e) {
      if (isMissing(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static boolean isMetadataChange(Exception failure) {
    return says(failure, METADATA_CHANGED);
  }
}
