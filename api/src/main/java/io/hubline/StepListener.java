package io.hubline;

import java.time.Duration;
import java.util.List;

/**
 * Is told about each step as it runs. Steps run side by side, so a listener must be thread-safe.
 * What it throws is logged and stops nothing.
 */
public interface StepListener {
  /** Is called before a step starts. */
  default void started(Step step) {}

  /** Is called after a step has done its work. */
  default void finished(Step step, Duration took) {}

  /** Is called instead of {@link #finished} if a step failed. */
  default void failed(Step step, RuntimeException cause) {}

  /**
   * Is called when a load, a refresh or another call has deployed changes of the model by itself,
   * with the lines that {@link Hubline#deploy()} would have returned.
   */
  default void deployed(List<String> changes) {}
}
