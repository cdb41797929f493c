import java.util.Scanner;

/** This entry prints each line that it reads. Make it print the task's answer instead. */
public class Main {
  /** Debug prints belong on standard error. */
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    while (in.hasNextLine()) {
      System.out.println(in.nextLine());
    }
  }
}
