package io.hubline.internal.model;

import java.util.List;

/** A feed: which tables it loads, where its rows come from, and what it does with doubtful ones. */
public record Source(Mapping mapping, InputSettings input, Policies policies) {
  /** Returns a source whose rows the caller gives. */
  public static Source of(Mapping mapping, Policies policies) {
    return new Source(mapping, InputSettings.NONE, policies);
  }

  public String name() {
    return mapping.source();
  }

  public Source withColumns(List<SourceColumn> columns) {
    return new Source(mapping.withColumns(columns), input, policies);
  }
}
