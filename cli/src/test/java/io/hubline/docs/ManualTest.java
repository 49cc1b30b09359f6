package io.hubline.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.hubline.Model;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the manual to the product. {@code -Dpage=NAME} picks the pages whose name has that text.
 */
class ManualTest {
  @TempDir Path scratch;

  @TestFactory
  Stream<DynamicTest> javaExamplesAreQuotedFromCompiledSources() throws IOException {
    List<Path> sources = files(".*/src/(main|test)/java/.*\\.java");
    return eachExample(
        "java",
        example ->
            assertThat(sources.stream().anyMatch(example::isQuotedFrom))
                .withFailMessage("%s is not a run of lines of any Java source", example)
                .isTrue());
  }

  @TestFactory
  Stream<DynamicTest> yamlExamplesAreValidModelsOrQuotedFromOne() throws IOException {
    List<Path> models = files("(docs/examples|.*/src/(main|test)/resources)/.*\\.yaml");
    return eachExample(
        "yaml",
        example -> {
          if (models.stream().noneMatch(example::isQuotedFrom)) {
            assertThatCode(() -> Model.parse(String.join("\n", example.lines())))
                .as("%s is not quoted from a model file, so it must be a whole model", example)
                .doesNotThrowAnyException();
          }
        });
  }

  @Test
  void exampleModelsAreValid() throws IOException {
    assertThat(files("docs/examples/.*\\.yaml")).isNotEmpty().allSatisfy(Model::load);
  }

  @TestFactory
  @Tag("full")
  @EnabledOnOs({OS.LINUX, OS.MAC})
  Stream<DynamicTest> consoleExamplesDoWhatTheyShow() {
    return pages()
        .filter(page -> !Example.in(page, "console").isEmpty())
        .map(
            page ->
                DynamicTest.dynamicTest(
                    page.getFileName().toString(),
                    () ->
                        new Transcript(Example.in(page, "console"))
                            .verify(Files.createTempDirectory(scratch, "page"))));
  }

  @Test
  void everyLinkLeadsToAFileAndHeadingThatExist() throws IOException {
    List<Link> links = files(".*\\.md").stream().flatMap(Link::in).toList();
    assertThat(links).isNotEmpty().filteredOn(link -> !link.resolves()).isEmpty();
  }

  @Test
  void theIndexLinksEveryPage() {
    Path index = Example.ROOT.resolve("docs/README.md");
    assertThat(Link.in(index).map(Link::file))
        .containsAll(Example.pages().stream().filter(page -> !page.endsWith("README.md")).toList());
  }

  private static Stream<Path> pages() {
    return Example.pages().stream()
        .filter(page -> page.getFileName().toString().contains(System.getProperty("page", "")));
  }

  private static Stream<DynamicTest> eachExample(String language, Consumer<Example> check) {
    return pages()
        .flatMap(page -> Example.in(page, language).stream())
        .map(example -> DynamicTest.dynamicTest(example.toString(), () -> check.accept(example)));
  }

  private static List<Path> files(String pattern) throws IOException {
    List<Path> found = new ArrayList<>();
    Files.walkFileTree(
        Example.ROOT,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return folder.endsWith("target") || folder.endsWith(".git")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (Example.ROOT.relativize(file).toString().replace('\\', '/').matches(pattern)) {
              found.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return found;
  }
}
