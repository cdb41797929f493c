import java.util.ArrayDeque;
import java.util.Queue;

/**
 * A Sokoslide entry: a plain breadth-first search. Whatever it prints goes to the log. A state has
 * one byte for the cell (16 * row + column) of each piece.
 */
public class Solver {
  /**
   * Returns the least number of moves. The level is indexed [row][column]: '#' is a wall, "rgb" are
   * the pieces and "RGB" their targets.
   */
  public static int numMovesToSolve(char[][] level) {
    final int start = find(level, "rgb");
    final int goal = find(level, "RGB");
    short[] reached = new short[1 << 24]; // moves + 1, or 0 if not seen yet
    Queue<Integer> queue = new ArrayDeque<>();
    reached[start] = 1;
    queue.add(start);
    while (!queue.isEmpty() && reached[goal] == 0) {
      int now = queue.remove();
      for (int piece = 0; piece < 3; piece++) {
        for (int step : new int[] {-1, 1, -16, 16}) {
          int next = slide(level, now, piece, step);
          if (reached[next] == 0) {
            reached[next] = (short) (reached[now] + 1);
            queue.add(next);
          }
        }
      }
    }
    return reached[goal] - 1;
  }

  /** Returns the state in which the three pieces stand on these letters. */
  private static int find(char[][] level, String letters) {
    int state = 0;
    for (int cell = 0; cell < 256; cell++) {
      int piece = letters.indexOf(level[cell / 16][cell % 16]);
      if (piece >= 0) {
        state |= cell << 8 * piece;
      }
    }
    return state;
  }

  /** Moves a piece until a wall or another piece stops it. */
  private static int slide(char[][] level, int state, int piece, int step) {
    while (true) {
      int to = cellOf(state, piece) + step;
      boolean taken = to == cellOf(state, 0) || to == cellOf(state, 1) || to == cellOf(state, 2);
      if (taken || level[to / 16][to % 16] == '#') {
        return state;
      }
      state += step << 8 * piece;
    }
  }

  private static int cellOf(int state, int piece) {
    return state >> 8 * piece & 255;
  }
}
