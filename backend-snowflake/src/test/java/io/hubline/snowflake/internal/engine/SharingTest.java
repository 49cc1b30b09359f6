package io.hubline.snowflake.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.EnvironmentRequest;
import io.hubline.Hubline;
import io.hubline.Model;
import io.hubline.snowflake.standin.OnStandIn;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Sharing;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharingTest extends OnStandIn {
  @Test
  void evenATransientTableIsClonedAndStaysAsItWas() {
    execute("create transient table vault.base as select 1 as id");
    Sharing sharing = engine.sharing();

    List<String> clone = sharing.cloneTable(session, VAULT.table("base"), VAULT.table("own"));
    clone.forEach(session::execute);
    sharing
        .createLike(session, VAULT.table("base"), VAULT.table("empty"))
        .forEach(session::execute);
    execute("insert into vault.own values (2)");

    assertThat(clone)
        .containsExactly("create transient table \"VAULT\".\"OWN\" clone \"VAULT\".\"BASE\"");
    assertThat(column("select id from vault.own")).containsExactly("1", "2");
    assertThat(column("select id from vault.base")).containsExactly("1");
    assertThat(column("select id from vault.empty")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "create stage vault.mine, drop stage vault.mine",
    "create view vault.mine as select 1 as id, drop view vault.mine",
    "create stream vault.mine on table public.t, drop stream vault.mine"
  })
  void aSchemaStaysWhileItHoldsAnObjectOfTheUsers(String create, String drop) {
    execute(
        "create table public.t (id int)",
        "create stream vault.hubline_s on table public.t",
        create);
    engine.locks().acquire(VAULT, "deploy", Duration.ZERO).close();
    Sharing sharing = engine.sharing();

    sharing.releaseVault(session, VAULT);
    assertThat(sharing.dropSchemaIfEmpty(session, VAULT)).isFalse();
    execute(drop);

    assertThat(sharing.dropSchemaIfEmpty(session, VAULT)).isTrue();
    assertThat(engine.catalog().exists(session, VAULT)).isFalse();
    sharing.releaseVault(session, VAULT);
    assertThat(sharing.dropSchemaIfEmpty(session, VAULT)).isTrue();
  }

  @Test
  void anEnvironmentIsDroppedWithoutWhatItsRoleCannotSeeAndItsNameCanBeUsedAgain() {
    Model model =
        Model.parse(
            """
            vault: shop
            hubs:
              customer: {key: [id]}
            sources:
              crm: {columns: {id: text}, keys: {customer: [id]}}
            """);
    SchemaName own = SchemaName.of("shop_pr1");
    try (Hubline hubline = Hubline.open(model, backend())) {
      hubline.deploy();
      hubline.environments().create(EnvironmentRequest.named("pr1"));
      execute("create table shop_pr1.theirs as select 1 as id");
      standIn.hide(own.table("theirs"));

      assertThat(hubline.environments().drop("pr1").warnings()).isEmpty();

      assertThat(engine.catalog().list(session, own)).isEmpty();
      assertThat(column("select id from shop_pr1.theirs")).containsExactly("1");
      hubline.environments().create(EnvironmentRequest.named("pr1"));
      assertThat(engine.catalog().list(session, own)).containsKey("hub_customer");
    }
  }
}
