package io.hubline.internal.batch.parts;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.ResolvedModels;
import io.hubline.internal.model.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FileGroupsTest {
  private static final Path A = Path.of("a.csv");
  private static final Path B = Path.of("b.csv");
  private static final Path C = Path.of("c.csv");
  private static final Instant MONDAY = Instant.parse("2024-01-01T00:00:00Z");
  private static final Map<Path, Instant> TIMES =
      Map.of(A, MONDAY, B, MONDAY.plus(Duration.ofDays(1)), C, MONDAY);

  private static FileGroups groups(String settings, Map<Path, Instant> times, Path... files) {
    Source source =
        ResolvedModels.of(
                """
      vault: dv
      hubs:
        customer: {key: [id]}
      sources:
        crm: {columns: {id: text, seen: timestamp}, keys: {customer: [id]}, %s}
      """
                    .formatted(settings))
            .sources()
            .get("crm");
    return new FileGroups(source, List.of(files), file -> Optional.ofNullable(times.get(file)));
  }

  @Test
  void thePartsOfAFullExtractAreOneBatch() {
    assertThat(groups("extract: full", TIMES, A, B, C).byGivenTime())
        .containsExactly(List.of(A, C), List.of(B));
  }

  @Test
  void filesWithNoTimeAreSeparateExtracts() {
    assertThat(groups("extract: full", Map.of(), A, B).byGivenTime())
        .containsExactly(List.of(A), List.of(B));
  }

  @Test
  void filesOfChangesAreSeparateBatchesEvenAtOneTime() {
    assertThat(groups("", TIMES, A, C).byGivenTime()).containsExactly(List.of(A), List.of(C));
  }

  @Test
  void rowsAreReadOnlyForSeveralFilesOfDatedExtracts() {
    assertThat(groups("extract: full, applied_at: seen", TIMES, A, B).needsRows()).isTrue();
    assertThat(groups("extract: full, applied_at: seen", TIMES, A).needsRows()).isFalse();
    assertThat(groups("extract: full", TIMES, A, B).needsRows()).isFalse();
  }
}
