package io.hubline.internal.batch.drive;

import io.hubline.Step;
import io.hubline.internal.sql.run.Job;
import io.hubline.internal.sql.run.Runner;
import io.hubline.spi.Session;
import java.util.List;
import java.util.function.Function;

/** Where the steps of {@link LoadDriver} run. */
public sealed interface Execution {
  <T> T call(Step step, Function<Session, T> work);

  /** Runs jobs, each of which is listed after those that it waits for. */
  void run(List<Job> jobs);

  /** Runs steps side by side, each on its own session, and tells the listener of them. */
  record AsSteps(Runner runner, String batchId) implements Execution {
    @Override
    public <T> T call(Step step, Function<Session, T> work) {
      return runner.call(batchId, step, work);
    }

    @Override
    public void run(List<Job> jobs) {
      runner.run(batchId, jobs);
    }
  }

  /** Runs steps one after another, inside a step that the caller has started. */
  record InSession(Session session) implements Execution {
    @Override
    public <T> T call(Step step, Function<Session, T> work) {
      return work.apply(session);
    }

    @Override
    public void run(List<Job> jobs) {
      jobs.forEach(job -> job.work().accept(session));
    }
  }
}
