package io.hubline.benchmarks;

import io.hubline.benchmarks.harness.Contest;
import io.hubline.benchmarks.harness.Settings;
import io.hubline.benchmarks.report.Comparison;
import io.hubline.internal.sql.Sql;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs benchmarks in forks of JMH, whose own output goes to a log. */
final class Jmh {
  private final Settings settings;
  private final Path settingsFile;
  private final Path log;

  Jmh(Settings settings, Path log) throws IOException {
    this.settings = settings;
    this.settingsFile = settings.save();
    this.log = log;
  }

  Comparison time(Contest contest) throws RunnerException, IOException {
    List<String> options =
        Sql.all(ManagementFactory.getRuntimeMXBean().getInputArguments(), contest.jvmOptions());
    RunResult result =
        run(options(ContestBenchmark.class)
                .param("settingsFile", settingsFile.toString())
                .param("contestName", contest.name())
                .addProfiler(ContestBenchmark.Details.class.getName())
                .jvmArgs(options.toArray(String[]::new))
                // Verifying is the warm-up.
                .warmupIterations(0)
                .measurementIterations(settings.rounds() * contest.variants().size()))
            .iterator()
            .next();
    Comparison comparison = new Comparison(contest.name(), contest.title(), contest.ratios());
    int iteration = 0;
    for (IterationResult shot : iterations(result)) {
      Map<String, Double> details = new HashMap<>();
      shot.getSecondaryResults().forEach((label, detail) -> details.put(label, detail.getScore()));
      comparison.add(contest.turn(iteration++).name(), shot.getPrimaryResult().getScore(), details);
    }
    return comparison;
  }

  private static Collection<IterationResult> iterations(RunResult result) {
    return result.getBenchmarkResults().iterator().next().getIterationResults();
  }

  private static ChainedOptionsBuilder options(Class<?> benchmark) {
    return new OptionsBuilder()
        .include(Pattern.quote(benchmark.getName()))
        .forks(1)
        .shouldFailOnError(true)
        .timeout(TimeValue.hours(6));
  }

  private Collection<RunResult> run(ChainedOptionsBuilder options)
      throws RunnerException, IOException {
    try (PrintStream out =
        new PrintStream(new FileOutputStream(log.toFile(), true), true, StandardCharsets.UTF_8)) {
      Collection<RunResult> results =
          new Runner(
                  options.build(),
                  OutputFormatFactory.createFormatInstance(out, VerboseMode.NORMAL))
              .run();
      if (results.isEmpty()) {
        throw new RunnerException("the fork ended with no result");
      }
      return results;
    }
  }
}
