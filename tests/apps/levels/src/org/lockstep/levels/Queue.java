package org.lockstep.levels;

import android.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public class Queue extends Page implements Runnable {
  public Queue() {
    super("Play next");
  }

  @Override
  public void onClick(View button) {
    new Thread(this).start();
  }

  @Override
  public void run() {
    List<String> songs = new ArrayList<>(Arrays.asList("First", "Second"));
    // Planted: List has this method only from level 35.
    songs.removeFirst();
  }
}
