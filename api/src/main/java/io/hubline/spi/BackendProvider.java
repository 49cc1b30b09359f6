package io.hubline.spi;

import java.util.List;

/**
 * Makes backends from URLs. The command line finds providers with {@link java.util.ServiceLoader}.
 */
public interface BackendProvider {
  /**
   * Returns the names of Hubline's own backends. A model may have SQL for one that is not on the
   * class path.
   */
  static List<String> bundled() {
    return List.of("duckdb", "postgres", "spark", "databricks", "snowflake");
  }

  /** Returns the backend's name, the same as its {@link Dialect#name()}. */
  String name();

  /** Returns whether the URL is one of this backend's. */
  boolean accepts(String url);

  /** Returns a backend for an accepted URL, without connecting. */
  Backend backend(String url);

  /** Returns a backend that is only asked for its dialect, for printing plans. */
  Backend offline();
}
