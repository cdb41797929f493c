package podium;

import algds.contest.HamsterDiedException;
import algds.contest.HamsterStopException;

/** Speaks the hamster protocol for a class in Java. */
public final class Driver implements Thread.UncaughtExceptionHandler {
  private static String[] state;

  private final Thread.UncaughtExceptionHandler crash = Thread.getDefaultUncaughtExceptionHandler();

  private Driver() {}

  /** The first argument names the entry's class. */
  public static void main(String[] args) throws Throwable {
    Entry entry = Entry.find(args, void.class, "run");
    Thread.setDefaultUncaughtExceptionHandler(new Driver());
    readState();
    entry.call();
    stop();
  }

  @Override
  public void uncaughtException(Thread thread, Throwable cause) {
    if (cause instanceof HamsterStopException || cause instanceof HamsterDiedException) {
      stop();
    }
    crash.uncaughtException(thread, cause);
  }

  /** Returns a word of the last state line. */
  public static synchronized String sense(int place) {
    return state[place];
  }

  /** Sends a command, and says whether all of it was done. */
  public static synchronized boolean act(String command) {
    if (!dead()) {
      Channel.writeLine(command);
      readState();
    }
    if (dead()) {
      throw new HamsterDiedException();
    }
    return state[0].equals("ok");
  }

  private static boolean dead() {
    return state[0].equals("dead");
  }

  private static synchronized void readState() {
    String line = Channel.readLine();
    if (line == null) {
      Channel.end(0);
    }
    state = line.split(" ");
  }

  private static synchronized void stop() {
    if (!dead()) {
      System.err.flush();
      Channel.writeLine("stop");
    }
    Channel.end(0);
  }
}
