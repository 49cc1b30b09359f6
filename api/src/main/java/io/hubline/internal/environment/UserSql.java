package io.hubline.internal.environment;

import io.hubline.RefusedException;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.catalog.SchemaVariables;
import io.hubline.internal.environment.catalog.SqlStatement;
import io.hubline.internal.environment.registry.Ancestry;
import io.hubline.internal.environment.registry.Registration;
import io.hubline.internal.environment.registry.Registry;
import io.hubline.internal.model.Definition;
import io.hubline.internal.model.SqlScanner;
import io.hubline.internal.model.SqlToken;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.naming.EnvironmentName;
import io.hubline.internal.vault.naming.Namespace;
import io.hubline.spi.Rows;
import io.hubline.spi.SchemaName;
import io.hubline.spi.StatementException;
import io.hubline.spi.Syntax;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a user's statements with their placeholders filled in, and keeps them out of a base. */
public final class UserSql {
  private final Services services;
  private final Definition model;
  private final @Nullable EnvironmentName environment;
  private final Syntax syntax;
  private final Map<String, SchemaName> variables;

  /** What is sent to the engine at once, and how a refusal names it. */
  private record Request(String subject, String sql) {}

  public UserSql(Services services, Definition model, Namespace namespace) {
    this.services = services;
    this.model = model;
    this.environment = namespace.environment();
    this.syntax = services.sql().dialect().syntax();
    this.variables = new SchemaVariables(model, namespace::schema).byName();
  }

  /** Runs each text whole, until one fails. None runs if any is refused. */
  public void statements(List<String> texts, Consumer<Rows> results) {
    String subject = "the statement";
    List<List<SqlToken>> all = texts.stream().map(text -> SqlScanner.scan(text, syntax)).toList();
    run(
        subject,
        results,
        () -> {
          if (environment != null) {
            protectBase(all.stream().flatMap(each -> SqlStatement.split(each).stream()).toList());
          }
          return all.stream()
              .map(each -> new Request(subject, new SqlStatement(each).filledIn(syntax, variables)))
              .toList();
        });
  }

  /** Runs a script's statements, until one fails. None runs if any is refused. */
  public void script(String script, Consumer<Rows> results) {
    run(
        "the script",
        results,
        () -> {
          List<SqlStatement> all = SqlStatement.split(SqlScanner.scan(script, syntax));
          protectBase(all);
          return all.stream()
              .map(
                  each ->
                      new Request(
                          "the script's statement at line " + each.line(),
                          each.filledIn(syntax, variables)))
              .toList();
        });
  }

  /** Uses one session, so that a later statement sees what an earlier one set or began. */
  private void run(String subject, Consumer<Rows> results, Supplier<List<Request>> preparation) {
    List<Request> requests;
    try {
      requests = preparation.get();
    } catch (IllegalArgumentException e) {
      throw new RefusedException("Cannot run " + subject + ": " + e.getMessage(), e);
    }
    services
        .runner()
        .call(
            "sql",
            session -> {
              for (Request request : requests) {
                try {
                  session.run(request.sql()).ifPresent(results);
                } catch (StatementException e) {
                  throw new RefusedException(
                      "Cannot run " + request.subject() + ": " + e.getMessage(), e);
                }
              }
              return requests;
            });
  }

  private void protectBase(List<SqlStatement> statements) {
    List<SqlStatement> writes = statements.stream().filter(each -> !each.isQuery()).toList();
    EnvironmentName here = environment;
    if (here == null || writes.isEmpty()) {
      return;
    }
    CachedCatalog catalog = new CachedCatalog(services);
    Registry registry = new Registry(catalog);
    Map<String, Registration> all = registry.all();
    Set<SchemaName> replaced = new LinkedHashSet<>(SchemaVariables.declared(model));
    Optional<Registration> entry = Optional.ofNullable(all.get(here.name()));
    entry.ifPresent(found -> replaced.addAll(registry.inventory(found).schemas()));
    for (SchemaName schema : replaced) {
      for (SchemaName base :
          entry.map(found -> Ancestry.bases(all, found, schema)).orElse(List.of(schema))) {
        for (SqlStatement statement : writes) {
          if (statement.names(catalog.resolve(base))) {
            throw new IllegalArgumentException(
                "from line %s it names %s, which is a base of environment %s, and it is not a query. Write {%s} for the environment's schema, or run it outside the environment"
                    .formatted(
                        statement.line(),
                        base,
                        here,
                        schema.equals(model.vault()) ? "vault" : schema));
          }
        }
      }
    }
  }
}
