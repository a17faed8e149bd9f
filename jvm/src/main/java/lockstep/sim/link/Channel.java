package lockstep.sim.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;

/** The protocol's two streams, taken out of {@code System} so that no app code reaches them. */
public final class Channel {
  /** The real standard error, for the host's own faults. */
  public static final PrintStream DIAGNOSTICS = System.err;

  private static final long LAST_ANSWER_MS = 1000;

  private final InputStream in = System.in;
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private final SynchronousQueue<String> requests = new SynchronousQueue<>();
  private final Semaphore answers = new Semaphore(0);

  public Channel() {
    System.setIn(InputStream.nullInputStream());
    System.setOut(DIAGNOSTICS);
  }

  /** Ends the JVM when stdin closes, whatever the other threads are doing. */
  public void readUntilClosed() {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8))) {
      int asked = 0;
      for (String line; (line = lines.readLine()) != null; asked++) {
        requests.put(line);
      }
      answers.tryAcquire(asked, LAST_ANSWER_MS, TimeUnit.MILLISECONDS);
    } catch (IOException | InterruptedException closed) {
      closed.printStackTrace(DIAGNOSTICS);
    }
    Runtime.getRuntime().halt(0);
  }

  public JsonObject next() {
    while (true) {
      try {
        return JsonParser.parseString(requests.take()).getAsJsonObject();
      } catch (InterruptedException meantForTheApp) {
        // The thread that serves requests is also the app's main thread.
      }
    }
  }

  public synchronized void answer(JsonObject answer) {
    try {
      out.write((answer + "\n").getBytes(UTF_8));
      answers.release();
    } catch (IOException nobodyListens) {
      Runtime.getRuntime().halt(0);
    }
  }

  public void fail(Throwable failure) {
    failure.printStackTrace(DIAGNOSTICS);
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    JsonObject answer = new JsonObject();
    answer.addProperty("error", root.toString());
    answer(answer);
  }
}
