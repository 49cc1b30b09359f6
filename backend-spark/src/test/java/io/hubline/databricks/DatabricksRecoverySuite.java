package io.hubline.databricks;

import org.junit.platform.suite.api.IncludeTags;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/** Some slow contracts have a JVM of their own, so that they can use another core. */
@Suite(failIfNoTests = false)
@SelectPackages("io.hubline.databricks")
@IncludeTags(DatabricksRecoverySuite.TAGS)
class DatabricksRecoverySuite {
  static final String TAGS = "undo | crashes | landing";
}
