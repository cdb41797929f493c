import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A Hashi entry: it narrows down how many bridges each pair of neighbours can have, and guesses
 * when that stalls. Whatever it prints goes to the log.
 */
public class Solver {
  /**
   * Gets each island as x, y and its number, sorted by x and then y. Returns each bridge as x1, y1,
   * x2, y2, and a double bridge twice; or null if there is no solution.
   */
  public static int[][] solveHashi(int[][] islands) {
    List<Link> links = new ArrayList<>();
    for (int a = 0; a < islands.length; a++) {
      for (int axis = 0; axis < 2; axis++) {
        for (int b = a + 1; b < islands.length; b++) {
          if (islands[b][axis] == islands[a][axis]) {
            links.add(new Link(a, b, 0, 2));
            break;
          }
        }
      }
    }
    List<Link> solution = search(islands, links);
    if (solution == null) {
      return null;
    }
    List<int[]> bridges = new ArrayList<>();
    for (Link l : solution) {
      int[] ends = {islands[l.from][0], islands[l.from][1], islands[l.to][0], islands[l.to][1]};
      for (int i = 0; i < l.least; i++) {
        bridges.add(ends);
      }
    }
    return bridges.toArray(new int[0][]);
  }

  /** Returns the links all settled, or null if that cannot be done. */
  private static List<Link> search(int[][] islands, List<Link> links) {
    if (!narrow(islands, links) || !connected(islands.length, links)) {
      return null;
    }
    for (int i = 0; i < links.size(); i++) {
      Link open = links.get(i);
      if (open.least < open.most) {
        List<Link> guess = new ArrayList<>(links);
        guess.set(i, open.with(open.least + 1, open.most));
        links.set(i, open.with(open.least, open.least));
        List<Link> solution = search(islands, guess);
        return solution != null ? solution : search(islands, links);
      }
    }
    return links;
  }

  /** Applies the rules until they change nothing. Returns false if one is broken. */
  private static boolean narrow(int[][] islands, List<Link> links) {
    // Each island still needs `missing` bridges, and can do without `spare` possible ones.
    int[] missing = new int[islands.length];
    int[] spare = new int[islands.length];
    for (int i = 0; i < islands.length; i++) {
      missing[i] = islands[i][2];
      spare[i] = -islands[i][2];
      for (Link l : links) {
        if (l.from == i || l.to == i) {
          missing[i] -= l.least;
          spare[i] += l.most;
        }
      }
      if (missing[i] < 0 || spare[i] < 0) {
        return false;
      }
    }
    boolean changed = false;
    for (int i = 0; i < links.size(); i++) {
      Link l = links.get(i);
      int least = Math.max(l.least, l.most - Math.min(spare[l.from], spare[l.to]));
      int most = Math.min(l.most, l.least + Math.min(missing[l.from], missing[l.to]));
      for (Link other : links) {
        if (other.least > 0
            && before(islands[l.from], islands[other.to])
            && before(islands[other.from], islands[l.to])) {
          most = 0; // it would cross that bridge
        }
      }
      if (least > most) {
        return false;
      }
      changed |= least != l.least || most != l.most;
      links.set(i, l.with(least, most));
    }
    return !changed || narrow(islands, links);
  }

  private static boolean before(int[] a, int[] b) {
    return a[0] < b[0] && a[1] < b[1];
  }

  /** Says whether the links that may still get a bridge join all islands. */
  private static boolean connected(int count, List<Link> links) {
    BitSet reached = new BitSet();
    reached.set(0);
    for (int known = 0; known < reached.cardinality(); ) {
      known = reached.cardinality();
      for (Link l : links) {
        if (l.most > 0 && reached.get(l.from) != reached.get(l.to)) {
          reached.set(l.from);
          reached.set(l.to);
        }
      }
    }
    return reached.cardinality() == count;
  }

  /** Joins an island to its neighbour to the right or below, with least to most bridges. */
  private static final class Link {
    final int from;
    final int to;
    final int least;
    final int most;

    Link(int from, int to, int least, int most) {
      this.from = from;
      this.to = to;
      this.least = least;
      this.most = most;
    }

    Link with(int newLeast, int newMost) {
      return new Link(from, to, newLeast, newMost);
    }
  }
}
