import java.util.Scanner;

/** This entry halves the range with each guess. Debug prints belong on standard error. */
public final class Main {
  private Main() {}

  /** Plays one game. */
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int low = 1;
    int high = in.nextInt();
    String reply = "";
    while (!reply.equals("correct")) {
      int guess = low + (high - low) / 2;
      System.out.println(guess);
      System.out.flush();
      reply = in.next();
      if (reply.equals("higher")) {
        low = guess + 1;
      } else {
        high = guess - 1;
      }
    }
  }
}
