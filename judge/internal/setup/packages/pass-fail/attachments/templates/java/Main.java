import java.util.Scanner;

/** This entry adds the numbers. Debug prints belong on standard error. */
public final class Main {
  private Main() {}

  /** Answers one case. */
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    long sum = 0;
    for (int left = in.nextInt(); left > 0; left--) {
      sum += in.nextLong();
    }
    System.out.println(sum);
  }
}
