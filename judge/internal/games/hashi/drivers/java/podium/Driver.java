package podium;

import java.util.ArrayList;
import java.util.List;

/** Speaks the Hashi protocol for a method in Java. */
public final class Driver {
  private Driver() {}

  /** The first argument names the entry's class. */
  public static void main(String[] args) throws Throwable {
    Entry entry = Entry.find(args, int[][].class, "solveHashi", int[][].class);
    Channel.writeLine("ready");
    int[][] bridges = (int[][]) entry.call((Object) readIslands());
    Channel.writeLine(bridges == null ? "unsolvable" : format(bridges));
    Channel.end(0);
  }

  private static int[][] readIslands() {
    List<int[]> islands = new ArrayList<>();
    for (String line = Channel.readLine(); line != null; line = Channel.readLine()) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        String[] fields = line.split(",");
        int[] island = new int[fields.length];
        for (int i = 0; i < island.length; i++) {
          island[i] = Integer.parseInt(fields[i]);
        }
        islands.add(island);
      }
    }
    return islands.toArray(new int[0][]);
  }

  private static String format(int[][] bridges) {
    StringBuilder text = new StringBuilder("# (xy.solution)");
    for (int[] bridge : bridges) {
      for (int i = 0; i < bridge.length; i++) {
        text.append(i == 0 ? '\n' : ',').append(bridge[i]);
      }
    }
    return text.toString();
  }
}
