package podium;

/** Speaks the Sokoslide protocol for a method in Java. */
public final class Driver {
  private static final int SIDE = 16;

  private Driver() {}

  /** The first argument names the entry's class. */
  public static void main(String[] args) throws Throwable {
    final Entry entry = Entry.find(args, int.class, "numMovesToSolve", char[][].class);
    Channel.writeLine("ready");
    char[][] level = new char[SIDE][];
    for (int y = 0; y < SIDE; y++) {
      level[y] = Channel.readLine().toCharArray();
    }
    Channel.writeLine(entry.call((Object) level).toString());
    Channel.end(0);
  }
}
