package lockstep.sim.link;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Loading classes is nearly half of a first start. While the main thread boots, another loads those
 * that an earlier start on this level needed.
 */
public final class Preloader {
  private final FrameworkLoader loader;
  private final Path earlier;
  private final Path fresh;
  private boolean recorded;

  /** The list is read from one folder, and written to the other if it was not there. */
  public Preloader(FrameworkLoader loader, Path earlier, Path fresh) {
    String name = "preload-" + loader.api();
    this.loader = loader;
    this.earlier = earlier.resolve(name);
    this.fresh = fresh.resolve(name);
    recorded = Files.exists(this.earlier);
  }

  /** Must come after every hook is registered. */
  public void start() {
    if (recorded && Runtime.getRuntime().availableProcessors() > 1) {
      startOutsideApp(this::load);
    }
  }

  /**
   * Makes something on another thread, which then goes on to {@code prepare} it. The supplier waits
   * for it to be made, and throws what making it threw.
   */
  public static <T> Supplier<T> meanwhile(Callable<T> make, Consumer<T> prepare) {
    FutureTask<T> made = new FutureTask<>(make);
    startOutsideApp(
        () -> {
          made.run();
          if (made.state() == Future.State.SUCCESS) {
            prepare.accept(made.resultNow());
          }
        });
    return () -> {
      try {
        return made.get();
      } catch (ExecutionException | InterruptedException failure) {
        throw Reflect.rethrow(Objects.requireNonNullElse(failure.getCause(), failure));
      }
    };
  }

  private static void startOutsideApp(Runnable work) {
    ThreadGroup outsideApp = Thread.currentThread().getThreadGroup().getParent();
    Thread.ofPlatform().group(outsideApp).name("preloader").daemon().start(work);
  }

  private void load() {
    try {
      for (String name : Files.readAllLines(earlier)) {
        loader.loadClass(name);
      }
    } catch (IOException | ClassNotFoundException | LinkageError stale) {
      stale.printStackTrace(Channel.DIAGNOSTICS);
    }
  }

  /** To be called once the app has started. */
  public void record() {
    if (!recorded) {
      recorded = true;
      try {
        Files.createDirectories(fresh.getParent());
        Files.write(fresh, loader.frameworkClasses());
      } catch (IOException diskFull) {
        // A later start records it.
      }
    }
  }
}
