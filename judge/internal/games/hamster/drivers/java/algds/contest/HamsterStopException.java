package algds.contest;

/** For an entry to throw, from however deep a call. It ends the run, and is no crash. */
public class HamsterStopException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public HamsterStopException() {}

  public HamsterStopException(String message) {
    super(message);
  }
}
