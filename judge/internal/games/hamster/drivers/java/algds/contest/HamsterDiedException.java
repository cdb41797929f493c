package algds.contest;

/** Thrown by an action once the hamster has starved. It ends the run, and is no crash. */
public class HamsterDiedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public HamsterDiedException() {}

  public HamsterDiedException(String message) {
    super(message);
  }
}
