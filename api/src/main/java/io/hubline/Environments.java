package io.hubline;

import java.util.List;
import java.util.Map;

/**
 * Data environments, such as one for each pull request. Environment {@code E} keeps schema {@code
 * S} in {@code S_E}, and nothing done in it changes its base. Thread-safe. Only Hubline implements
 * this interface.
 */
public interface Environments {
  /**
   * Creates an environment. If it exists, repairs its views, adds what it lacks and keeps its
   * outputs. After a failure of the engine, call this again or drop the environment.
   *
   * @throws RefusedException before anything is created, if the request cannot be met
   */
  EnvironmentReport create(EnvironmentRequest request);

  /** Returns what {@link #create} would do now. Reads the engine's catalog, and writes nothing. */
  EnvironmentReport dryRun(EnvironmentRequest request);

  /** Returns the environments that Hubline created, by name. */
  List<Environment> list();

  /** Returns what has happened to an environment's sources: nothing, if all is as it was. */
  List<Drift> check(String name);

  /** Compares an environment's model, views and written tables with its base. */
  EnvironmentDiff diff(String name);

  /**
   * Returns the schemas that a script's variables stand for in an environment, by variable: {@code
   * vault}, and each schema that the model names. Each is spelt for SQL, with quotes where it needs
   * them. The environment need not exist.
   */
  Map<String, String> variables(String name);

  /**
   * Turns an input into a table that can be altered. Does nothing if it is one already.
   *
   * @param table the input as the model names it, such as {@code marketing.events}
   */
  void materialize(String name, String table);

  /**
   * Removes what Hubline created for an environment. After a failure, call this again.
   *
   * @throws RefusedException if Hubline did not create it, or another is based on it
   */
  DropReport drop(String name);

  /** Drops every expired environment. One that cannot be dropped does not stop the others. */
  List<DropReport> gc();
}
