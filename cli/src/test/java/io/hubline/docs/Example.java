package io.hubline.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A fenced block of the manual. */
record Example(Path page, int line, List<String> lines) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  /** Returns README.md and the pages under docs/, but not those of the example projects. */
  static List<Path> pages() {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"), 2)) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
          .filter(path -> path.toString().endsWith(".md") && Files.exists(path))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Example> in(Path page, String language) {
    List<String> text = read(page).lines().toList();
    List<Example> examples = new ArrayList<>();
    int opening = -1;
    for (int i = 0; i < text.size(); i++) {
      if (!text.get(i).strip().startsWith("```")) {
        continue;
      }
      if (opening >= 0 && text.get(opening).strip().equals("```" + language)) {
        String block = String.join("\n", text.subList(opening + 1, i));
        examples.add(new Example(page, opening + 1, block.stripIndent().lines().toList()));
      }
      opening = opening < 0 ? i : -1;
    }
    return examples;
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether a file has these lines one after another, however they are indented. */
  boolean isQuotedFrom(Path file) {
    return Collections.indexOfSubList(
            read(file).lines().map(String::strip).toList(),
            lines.stream().map(String::strip).toList())
        >= 0;
  }

  @Override
  public String toString() {
    return ROOT.relativize(page) + ":" + line;
  }
}
