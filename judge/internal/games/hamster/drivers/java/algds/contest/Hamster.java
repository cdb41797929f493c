package algds.contest;

import podium.Driver;

/**
 * A hamster's senses and actions. An entry extends this class and overrides {@link #run}. Sensing
 * is free. An action that starves the hamster throws a {@link HamsterDiedException}.
 */
public abstract class Hamster {
  public static final int EMPTY = 0;
  public static final int CORN = 1;
  public static final int WALL = 2;
  public static final int BEAMER = 4;
  public static final int HOME = 8;

  public static final int TURN_LEFT = 1;
  public static final int TURN_RIGHT = -1;

  // The places of the words in a state line.
  private static final int SIZES = 7;
  private static final int FLOOR = 1;
  private static final int COLUMN = 2;
  private static final int ROW = 3;
  private static final int HEADING = 4;
  private static final int ENERGY = 5;
  private static final int AHEAD = 6;
  private static final int HERE = 7;
  private static final int ON_FIELD = 8;
  private static final int IN_CHEEKS = ON_FIELD + SIZES;

  /** Steers the hamster. The run ends when it returns. */
  public abstract void run() throws Exception;

  /** Takes a step, and returns false after a collision. */
  public boolean forward() {
    return Driver.act("forward");
  }

  /** Beams, and returns false where there is no beamer. */
  public boolean beamMeUp() {
    return Driver.act("beam");
  }

  /** Turns by quarters: to the left if positive, else to the right. */
  public void turn(int quarters) {
    for (int i = 0; i < Math.abs(quarters); i++) {
      Driver.act(quarters > 0 ? "left" : "right");
    }
  }

  /** Takes up to count grains of a size from 1 to 7, and returns how many. */
  public int take(int size, int count) {
    return gain("take", size, count);
  }

  /** Drops up to count grains, and returns how many. */
  public int drop(int size, int count) {
    return -gain("drop", size, count);
  }

  /** Eats up to count grains from the cheeks, and returns how many. */
  public int eat(int size, int count) {
    return -gain("eat", size, count);
  }

  /** Returns WALL, or the sum of CORN and BEAMER as the next field has them. */
  public int lookForward() {
    return number(AHEAD);
  }

  /** Returns the sum of CORN, BEAMER and HOME as this field has them. */
  public int lookHere() {
    return number(HERE);
  }

  /** Says whether this is the home field. */
  public boolean atHome() {
    return (number(HERE) & HOME) != 0;
  }

  /** Counts the grains of a size on this field. */
  public int getAvailableCorn(int size) {
    return grains(ON_FIELD, size);
  }

  /** Counts the grains of a size in the cheeks. */
  public int getCarriedCorn(int size) {
    return grains(IN_CHEEKS, size);
  }

  public int getFloor() {
    return number(FLOOR);
  }

  public int getX() {
    return number(COLUMN);
  }

  public int getY() {
    return number(ROW);
  }

  /** Returns 'N', 'E', 'S' or 'W'. */
  public char getDirection() {
    return Driver.sense(HEADING).charAt(0);
  }

  public int getEnergy() {
    return number(ENERGY);
  }

  /** Writes to the log, as any other print does. */
  public void debuglog(Object message) {
    System.err.print(message);
  }

  /** Writes a line to the log. */
  public void debuglogln(Object message) {
    System.err.println(message);
  }

  /** Ends a line of the log. */
  public void debuglogln() {
    System.err.println();
  }

  private static int number(int place) {
    return Integer.parseInt(Driver.sense(place));
  }

  private static int grains(int first, int size) {
    return size >= 1 && size <= SIZES ? number(first + size - 1) : 0;
  }

  /** Returns the change in the cheeks that a command brings. */
  private static int gain(String verb, int size, int count) {
    int before = grains(IN_CHEEKS, size);
    Driver.act(String.join(" ", verb, Integer.toString(size), Integer.toString(count)));
    return grains(IN_CHEEKS, size) - before;
  }
}
