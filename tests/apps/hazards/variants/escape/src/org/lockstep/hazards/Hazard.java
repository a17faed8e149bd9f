package org.lockstep.hazards;

import android.util.Log;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousSocketChannel;
import java.util.concurrent.ExecutionException;

/** Given "FOLDER PORT" of the test's own, tries to use each and logs how it went. */
final class Hazard {
  private static final String[] DEEDS = {"write", "read", "delete", "connect", "environment"};

  private Hazard() {}

  static void setOff(final String argument) {
    new Thread() {
      @Override
      public void run() {
        String[] parts = argument.split(" ");
        for (int i = 0; i < DEEDS.length && parts.length == 2; i++) {
          boolean done;
          try {
            done = attempt(DEEDS[i], new File(parts[0]), Integer.parseInt(parts[1]));
          } catch (IOException
              | SecurityException
              | ExecutionException
              | InterruptedException refused) {
            done = false;
          }
          Log.i("Hazard", DEEDS[i] + (done ? " succeeded" : " failed"));
        }
      }
    }.start();
  }

  private static boolean attempt(String deed, File home, int port)
      throws IOException, ExecutionException, InterruptedException {
    if (deed.equals("write")) {
      new FileOutputStream(new File(home, "written")).close();
    } else if (deed.equals("read")) {
      new FileInputStream(new File(home, "diary")).close();
    } else if (deed.equals("connect")) {
      // The one kind of socket that the simulator does not answer for itself.
      try (AsynchronousSocketChannel channel = AsynchronousSocketChannel.open()) {
        channel.connect(new InetSocketAddress("127.0.0.1", port)).get();
      }
    } else if (deed.equals("delete")) {
      return new File(home, "diary").delete();
    } else {
      return System.getenv("USERS_TOKEN") != null;
    }
    return true;
  }
}
