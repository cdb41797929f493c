import java.util.Scanner;

/** This entry visits the towns as they are listed. Debug prints go to standard error. */
public final class Main {
  private Main() {}

  /** Answers one case. */
  public static void main(String[] args) {
    int count = new Scanner(System.in).nextInt();
    for (int town = 1; town <= count; town++) {
      System.out.println(town);
    }
  }
}
