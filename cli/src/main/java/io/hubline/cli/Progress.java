package io.hubline.cli;

import io.hubline.Step;
import io.hubline.StepListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.LinkedBlockingQueue;

/** Says what a command deploys by itself, and what is running when it has been busy for a while. */
final class Progress implements StepListener, AutoCloseable {
  private static final Duration FIRST = Duration.ofSeconds(3);
  private static final Duration INTERVAL = Duration.ofSeconds(10);
  private static final int STEPS_SHOWN = 4;

  private final Set<String> running = new ConcurrentSkipListSet<>();
  private final BlockingQueue<String> unreported = new LinkedBlockingQueue<>();
  private final long start = System.nanoTime();
  private final Terminal terminal;
  private final Thread reporter;

  private Progress(Terminal terminal, Duration first) {
    this.terminal = terminal;
    this.reporter = new Thread(() -> reportAfter(first), "hubline-progress");
  }

  static Progress start(Terminal terminal) {
    return start(terminal, FIRST);
  }

  static Progress start(Terminal terminal, Duration first) {
    Progress progress = new Progress(terminal, first);
    progress.reporter.setDaemon(true);
    progress.reporter.start();
    return progress;
  }

  @Override
  public void started(Step step) {
    running.add(step.name());
  }

  @Override
  public void finished(Step step, Duration took) {
    running.remove(step.name());
  }

  @Override
  public void failed(Step step, RuntimeException cause) {
    running.remove(step.name());
  }

  @Override
  public void deployed(List<String> changes) {
    terminal.notes("Deployed:\n  " + String.join("\n  ", changes));
    unreported.addAll(changes);
  }

  /** Returns what the command has deployed by itself since this was last asked. */
  List<String> takeDeployed() {
    List<String> changes = new ArrayList<>();
    unreported.drainTo(changes);
    return changes;
  }

  private void reportAfter(Duration first) {
    try {
      for (Duration wait = first; ; wait = INTERVAL) {
        Thread.sleep(wait.toMillis());
        terminal.note(line());
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  String line() {
    List<String> steps = List.copyOf(running);
    int shown = Math.min(steps.size(), STEPS_SHOWN);
    return "["
        + Duration.ofNanos(System.nanoTime() - start).toSeconds()
        + " s] "
        + (steps.isEmpty() ? "working" : String.join(", ", steps.subList(0, shown)))
        + (steps.size() > shown ? " and " + (steps.size() - shown) + " more" : "");
  }

  @Override
  public void close() {
    reporter.interrupt();
  }
}
