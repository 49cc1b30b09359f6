package io.hubline.docs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown link to a file of this repository. The anchor is empty if the link has none. */
record Link(Path page, Path file, String anchor) {
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)#\\s]*)#?([^)\\s]*)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
  private static final Pattern FENCED_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");

  static Stream<Link> in(Path page) {
    return LINK.matcher(prose(page))
        .results()
        .map(link -> new Link(page, target(page, link.group(1)), link.group(2)));
  }

  boolean resolves() {
    return Files.exists(file) && (anchor.isEmpty() || anchors(file).anyMatch(anchor::equals));
  }

  private static Path target(Path page, String path) {
    return path.isEmpty() ? page : page.resolveSibling(path).normalize();
  }

  /** Returns the anchors that GitHub gives the headings of a page. */
  private static Stream<String> anchors(Path page) {
    return HEADING
        .matcher(prose(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'));
  }

  private static String prose(Path page) {
    return FENCED_BLOCK.matcher(Example.read(page)).replaceAll("");
  }

  @Override
  public String toString() {
    return "%s links to %s#%s"
        .formatted(Example.ROOT.relativize(page), Example.ROOT.relativize(file), anchor);
  }
}
