import algds.contest.Hamster;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A hamster that follows the left wall to the first corn, and carries one load home the way it
 * came. Whatever it prints goes to the log.
 *
 * <p>The judge provides the class Hamster. Beside what is used here it has beamMeUp(), eat(size,
 * count), getFloor(), getX(), getY(), getEnergy(), debuglogln(text), EMPTY, BEAMER and HOME.
 */
public class Fetcher extends Hamster {
  /** A number of steps that leaves enough energy for the way back. */
  private static final int FARTHEST = 100;

  /** Steers the hamster. The run ends when it returns. */
  @Override
  public void run() {
    Deque<Character> trail = new ArrayDeque<>(); // the heading of each step: 'N', 'E', 'S' or 'W'
    while (trail.size() < FARTHEST && (atHome() || (lookHere() & CORN) == 0)) {
      turn(TURN_LEFT);
      for (int turns = 0; turns < 3 && lookForward() == WALL; turns++) {
        turn(TURN_RIGHT);
      }
      if (lookForward() == WALL) {
        return; // home has walls on all sides
      }
      forward();
      trail.push(getDirection());
    }
    for (int size = 7; size >= 1; size--) {
      take(size, getAvailableCorn(size));
    }
    for (char heading : trail) {
      while (getDirection() != heading) {
        turn(TURN_LEFT);
      }
      turn(2 * TURN_LEFT);
      forward();
    }
    for (int size = 1; size <= 7; size++) {
      drop(size, getCarriedCorn(size));
    }
  }
}
