package io.hubline;

import static io.hubline.ColumnType.BINARY;
import static io.hubline.ColumnType.BOOLEAN;
import static io.hubline.ColumnType.TEXT;
import static io.hubline.ColumnType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.internal.model.Expectations;
import io.hubline.internal.model.Source;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The keys for feeds, expectations and upkeep. */
class ModelFeedKeysTest {
  static final Path FEEDS = Path.of("../docs/examples/models/feeds.yaml");

  private final Map<String, Source> sources = Model.load(FEEDS).definition().sources();

  @Test
  void javaSaysWhateverYamlCan() {
    LocalDate start = LocalDate.of(2024, 1, 1);
    Model model =
        Model.builder()
            .vault("shop")
            .keepBatches(Duration.ofDays(14))
            .hub("customer", hub -> hub.key("email").personal())
            .hub("order", hub -> hub.key("order_id"))
            .link("placed", link -> link.hubs("order", "customer"))
            .source("changes", ModelFeedKeysTest::changes)
            .source("addresses", ModelFeedKeysTest::addresses)
            .pit(
                "owners",
                pit ->
                    pit.parent("placed")
                        .satellites("owner")
                        .every(Every.DAY)
                        .from(start)
                        .keep(Duration.ofDays(90)))
            .bridge(
                "orders",
                bridge ->
                    bridge.path("placed").every(Every.WEEK).from(start).keep(Duration.ofDays(365)))
            .build();

    assertThat(model.definition()).isEqualTo(Model.load(FEEDS).definition());
  }

  private static void changes(SourceBuilder source) {
    source
        .column("order_id", TEXT, column -> column.path("after.id", "before.id"))
        .column("email", TEXT, column -> column.path("after.\"contact.email\""))
        .column("op", TEXT, ColumnBuilder::optional)
        .column("system", TEXT)
        .column("at", TIMESTAMP)
        .column("lsn", BINARY)
        .column("step", ColumnType.decimal(38, 0))
        .column("gone", BOOLEAN, column -> column.sql("op = 'd'"))
        .where("op <> 'before'")
        .recordSourceColumn("system")
        .appliedAt("at")
        .sequence("lsn", "step")
        .deletedWhen("gone", "order")
        .keepBatches(Duration.ZERO)
        .key("order", "order_id")
        .key("customer", "email")
        .links("placed")
        .satellite(
            "owner",
            sat -> sat.parent("placed").kind(SatelliteKind.EFFECTIVITY).drivingKey("order"));
  }

  private static void addresses(SourceBuilder source) {
    source
        .file(
            file ->
                file.encoding(Charset.forName("windows-1250"))
                    .noHeader()
                    .separator(';')
                    .escape('\\')
                    .skipLast(1)
                    .shortRows()
                    .nullValues("\\N", "NULL"))
        .column("email", TEXT)
        .column("kind", TEXT)
        .column("city", TEXT)
        .fullExtract()
        .rejectBadValues()
        .expect(
            expect ->
                expect
                    .minRows(100)
                    .maxRows(1_000_000)
                    .maxChangePercent(50)
                    .maxDeletedPercent(0.5)
                    .maxRejected(10)
                    .maxFuture(Duration.ofDays(1))
                    .freshWithin(Duration.ofHours(26))
                    .rule("has_city", "city is not null", OnFail.REJECT)
                    .rule("known_kind", "kind in ('home', 'work')"))
        .key("customer", "email")
        .satellite(
            "address",
            sat -> sat.parent("customer").dependentKey("kind").payload("city").personal())
        .satellite(
            "listed",
            sat -> sat.parent("customer").kind(SatelliteKind.STATUS).dependentKey("kind"));
  }

  @Test
  void resolvesPathsSequencesAndPeriods() {
    Source changes = sources.get("changes");

    assertThat(changes.mapping().column("email").paths())
        .containsExactly(List.of("after", "contact.email"));
    assertThat(changes.mapping().hasBinarySequence()).isTrue();
    assertThat(changes.mapping().deletedKey().name()).isEqualTo("order");
    assertThat(changes.policies().keepBatches()).isZero();
    assertThat(sources.get("addresses").policies().keepBatches()).hasDays(14);
    Source released = Model.load(ModelBuilderTest.BANK).definition().sources().get("accounts");
    assertThat(released.policies().keepBatches()).hasDays(7);
    assertThat(released.mapping().hasBinarySequence()).isFalse();
  }

  @Test
  void aLimitMayBeReachedButNotPassed() {
    Expectations expected = sources.get("addresses").policies().expectations();

    assertThat(expected.maxDeleted().allows(5, 1_000)).isTrue();
    assertThat(expected.maxDeleted().allows(5, 999)).isFalse();
    assertThat(expected.maxRejected().allows(10, 10)).isTrue();
    assertThat(expected.maxRejected().allows(11, 1_000_000)).isFalse();
    assertThat(expected.maxChange()).hasToString("50%");
  }

  @Test
  void aMistakeInJavaHasItsLine() {
    assertThatThrownBy(() -> Model.builder().keepBatches(Duration.ofDays(-1)).build())
        .hasMessageContainingAll("ModelFeedKeysTest.java, line", "'keep_batches' must be from 0");
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '^',
      textBlock =
          """
      keep_batches: 14d => keep_batches: 14 => such as 7d
      keep_batches: 0d => keep_batches: 999999d => from 0 to 100,000 days
      keep: 90d => keep: 0d => cannot be zero
      before.id] => before..id] => field names joined by dots
      before.id] => after.id] => repeated in 'path'
      optional: true => optional: true, header: a, path: b => both 'header' and 'path'
      boolean, sql => boolean, optional: true, sql => is derived by 'sql'
      where: op <> 'before' => where: ' ' => the SQL is empty
      {column: system} => {column: at} => 'record_source' needs text
      {column: system} => {} => needs 'column'
      [lsn, step] => [lsn, at] => 'sequence' needs
      [lsn, step] => [lsn, lsn] => repeated in 'sequence'
      key: order} => key: ordr} => did you mean 'order'
      {column: gone, key => {key => needs 'column'
      windows-1250 => klingon => a Java charset
      separator: ";" => separator: tab => one character
      separator: ";" => separator: '"' => cannot be a quote
      separator: ";" => separator: "\\\\" => escape: @ cannot be the separator
      skip_last: 1 => skip_last: -1 => from 0 to 1,000
      null_values: [ => null_values: NULL # => must be a list
      on_bad_value: reject => on_bad_value: warn => choose from 'refuse', 'reject'
      min: 100 => min: -1 => cannot be negative
      max: 1000000 => max: 99 => cannot be less than 100
      max_change: 50% => max_change: 50 => a percentage such as 5%
      max_deleted: 0.5% => max_deleted: 0.5 => a count, or a percentage
      max_deleted: 0.5% => max_deleted: 101% => from 0% to 100%
      on_fail: reject => on_fail: drop => cannot be 'drop'
      sql: city is not null, on_fail => on_fail => rule 'has_city' needs 'sql'
      has_city: => HasCity: => a name is a lower-case letter
      """)
  void oneMistakeGetsOneMessageWithItsLine(String before, String after, String expected)
      throws IOException {
    ModelMistakesTest.assertOneMessage(FEEDS, before, after, expected);
  }
}
