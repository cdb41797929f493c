import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A Hashi entry: it tries 2, 1 and 0 bridges between each pair of neighbours. Whatever it prints
 * goes to the log.
 */
public class Solver {
  private final List<Island> all = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();

  /**
   * Gets each island as x, y and its number, sorted by x and then y. Returns each bridge as x1, y1,
   * x2, y2, and a double bridge twice; or null if there is no solution.
   */
  public static int[][] solveHashi(int[][] islands) {
    Solver solver = new Solver(islands);
    if (!solver.decide(0)) {
      return null;
    }
    List<int[]> bridges = new ArrayList<>();
    for (Link link : solver.links) {
      for (int i = 0; i < link.bridges; i++) {
        bridges.add(new int[] {link.from.column, link.from.row, link.to.column, link.to.row});
      }
    }
    return bridges.toArray(new int[0][]);
  }

  private Solver(int[][] islands) {
    for (int[] island : islands) {
      all.add(new Island(island));
    }
    for (int a = 0; a < islands.length; a++) {
      for (int axis = 0; axis < 2; axis++) {
        for (int b = a + 1; b < islands.length; b++) {
          if (islands[b][axis] == islands[a][axis]) {
            links.add(new Link(all.get(a), all.get(b)));
            break;
          }
        }
      }
    }
  }

  /** Settles the links from this one on, or leaves all as it was. */
  private boolean decide(int next) {
    if (next == links.size()) {
      return solved();
    }
    Link link = links.get(next);
    link.from.open--;
    link.to.open--;
    for (int count = 2; count >= 0; count--) {
      link.build(count);
      boolean hopeful = link.from.hopeful() && link.to.hopeful();
      if (hopeful && (count == 0 || !crossed(link)) && decide(next + 1)) {
        return true;
      }
    }
    link.from.open++;
    link.to.open++;
    return false;
  }

  /** Says whether a bridge is in the link's way. */
  private boolean crossed(Link link) {
    for (Link other : links) {
      if (other.bridges > 0 && link.from.before(other.to) && other.from.before(link.to)) {
        return true;
      }
    }
    return false;
  }

  /** Says whether every island has its bridges and is reached from the first. */
  private boolean solved() {
    Set<Island> reached = new HashSet<>(all.subList(0, 1));
    for (int round = 0; round < all.size(); round++) {
      for (Link link : links) {
        if (link.bridges > 0 && (reached.contains(link.from) || reached.contains(link.to))) {
          reached.add(link.from);
          reached.add(link.to);
        }
      }
    }
    return all.stream().allMatch(island -> island.missing == 0 && reached.contains(island));
  }

  private static final class Island {
    final int column;
    final int row;
    int missing; // the bridges that it still needs
    int open; // how many of its links are not decided

    Island(int[] fields) {
      column = fields[0];
      row = fields[1];
      missing = fields[2];
    }

    boolean hopeful() {
      return missing >= 0 && missing <= 2 * open;
    }

    boolean before(Island other) {
      return column < other.column && row < other.row;
    }
  }

  /** A place for bridges, from one island to the right or down. */
  private static final class Link {
    final Island from;
    final Island to;
    int bridges;

    Link(Island from, Island to) {
      this.from = from;
      this.to = to;
      from.open++;
      to.open++;
    }

    void build(int count) {
      from.missing -= count - bridges;
      to.missing -= count - bridges;
      bridges = count;
    }
  }
}
