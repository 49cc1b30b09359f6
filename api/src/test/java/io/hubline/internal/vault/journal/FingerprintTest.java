package io.hubline.internal.vault.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FingerprintTest {
  private static final Fingerprint ROWS = new Fingerprint.OfRows("2:917", List.of("id", "name"));
  private static final Fingerprint BYTES = new Fingerprint.OfBytes(0xfedcba98L);

  @Test
  void rowsAreStoredAsTheirDigestAndColumns() {
    assertThat(BatchLog.text(ROWS)).isEqualTo("2:917:id,name");
    assertThat(BatchLog.fingerprint("2:917:id,name")).contains(ROWS);
  }

  @Test
  void bytesAreStoredAsAChecksumInHex() {
    assertThat(BatchLog.text(BYTES)).isEqualTo("crc32c:fedcba98");
    assertThat(BatchLog.fingerprint("crc32c:fedcba98")).contains(BYTES);
  }

  @Test
  void rowsMatchByTheirDigestAlone() {
    assertThat(ROWS.matches(new Fingerprint.OfRows("2:917", List.of("id")))).isTrue();
    assertThat(ROWS.matches(new Fingerprint.OfRows("2:918", List.of("id", "name")))).isFalse();
  }

  @Test
  void rowsNeverMatchBytes() {
    assertThat(ROWS.matches(BYTES)).isFalse();
    assertThat(BYTES.matches(ROWS)).isFalse();
  }
}
