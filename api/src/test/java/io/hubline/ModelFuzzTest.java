package io.hubline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.internal.model.Definition;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.SourceColumn;
import io.hubline.internal.model.Target;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Node;

class ModelFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 600);
  private static final List<String> PIECES =
      List.of(
          "{",
          "}",
          "[",
          "]",
          ",",
          ": ",
          "- ",
          "\n",
          "\t",
          "  ",
          "&a ",
          "*a",
          "<<: ",
          "!",
          "!!map ",
          "? ",
          "|",
          ">",
          "'",
          "\"",
          "\"\\U",
          "\"\\xZ",
          "\"\\UFFFFFFFF\"",
          "#",
          "%",
          "~",
          "null",
          "[]",
          "{}",
          "''",
          "\n---\n",
          "\n...\n",
          "\0",
          "\ud83d",
          "\ufeff",
          "\u2028",
          "é");

  @Test
  void damagedModelsGetTheirLineOrAreReadAsYamlReadsThem() throws IOException {
    String valid = Files.readString(ModelBuilderTest.BANK);
    List<MatchResult> words = Pattern.compile("\\w+").matcher(valid).results().toList();
    int accepted = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      Random random = new Random(seed * 0x9e3779b97f4a7c15L);
      String yaml = valid;
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        yaml = edit(yaml, words, random);
      }
      Model model;
      try {
        model = Model.parse(yaml);
      } catch (RefusedException e) {
        assertThat(e.getMessage()).as("seed %d", seed).containsPattern("line \\d+: ");
        continue;
      }
      accepted++;
      assertWhole(model.definition());
      assertThat(Model.parse(respelt(yaml)).definition())
          .as("seed %d", seed)
          .isEqualTo(model.definition());
    }
    assertThat(accepted).isBetween(ROUNDS / 100, ROUNDS / 2);
  }

  @Test
  void randomBytesAreRefused(@TempDir Path folder) throws IOException {
    Random random = new Random(7);
    for (int i = 0; i < ROUNDS / 5; i++) {
      byte[] bytes = new byte[random.nextInt(12)];
      random.nextBytes(bytes);
      Path file = Files.write(folder.resolve("m.yaml"), bytes);
      assertThatThrownBy(() -> Model.load(file))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("m.yaml");
    }
  }

  private static String edit(String yaml, List<MatchResult> words, Random random) {
    MatchResult word = words.get(random.nextInt(words.size()));
    int start = Math.min(word.start(), yaml.length());
    int end = Math.min(word.end(), yaml.length());
    String piece = PIECES.get(random.nextInt(PIECES.size()));
    String replacement =
        switch (random.nextInt(5)) {
          case 0 -> piece;
          case 1 -> piece + yaml.substring(start, end);
          case 2 -> "";
          default -> words.get(random.nextInt(words.size())).group();
        };
    return yaml.substring(0, start) + replacement + yaml.substring(end);
  }

  /** Has SnakeYAML's own composer read the text, and writes it out in another layout. */
  private static String respelt(String yaml) {
    DumperOptions options = new DumperOptions();
    options.setIndent(7);
    options.setWidth(1_000);
    options.setExplicitStart(true);
    Yaml library = new Yaml(options);
    StringWriter out = new StringWriter();
    for (Node document : library.composeAll(new StringReader(yaml))) {
      library.serialize(document, out);
    }
    return out.toString();
  }

  private static void assertWhole(Definition model) {
    assertThat(model.targets()).extracting(Target::table).doesNotHaveDuplicates();
    for (Source source : model.sources().values()) {
      List<String> columns = source.mapping().columns().stream().map(SourceColumn::name).toList();
      source
          .mapping()
          .keys()
          .forEach(
              (role, key) ->
                  assertThat(key).hasSameSizeAs(role.hub().key()).isNotEmpty().isSubsetOf(columns));
      source
          .mapping()
          .links()
          .forEach(link -> assertThat(source.mapping().keys().keySet()).containsAll(link.roles()));
      for (Satellite satellite : source.mapping().satellites()) {
        assertThat(satellite.storedPayload()).isNotEmpty();
        satellite
            .payload()
            .forEach(
                column ->
                    assertThat(source.mapping().column(column.name()).type())
                        .isEqualTo(column.type()));
        assertThat(
                satellite.parent() == null
                    || source.mapping().targets().contains(satellite.parent()))
            .isTrue();
      }
    }
  }
}
