package io.hubline.internal.vault.deploy;

import java.util.List;
import java.util.stream.Collectors;

/** One way in which a caller's model is not the deployed one. */
public record Difference(Part part, String description) {
  private static final int MOST_LISTED = 30;

  /** Returns differences as indented lines, each after a line break. */
  static String listed(List<Difference> differences) {
    int more = differences.size() - MOST_LISTED;
    return differences.stream()
            .limit(MOST_LISTED)
            .map(difference -> "\n  " + difference.part + ": " + difference.description)
            .collect(Collectors.joining())
        + (more > 0 ? "\n  and " + more + " more" : "");
  }
}
