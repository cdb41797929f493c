package podium;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** The way to the judge, for a driver. */
public final class Channel {
  private static final BufferedReader IN =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
  private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

  private Channel() {}

  /** Keeps the entry off the protocol, and makes a crash of an exception in any thread. */
  static void open() {
    System.setOut(System.err);
    System.setIn(new ByteArrayInputStream(new byte[0]));
    Thread.setDefaultUncaughtExceptionHandler(new Crash());
  }

  /** Returns the judge's next line, or null after the last. */
  static String readLine() {
    try {
      return IN.readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a line to the judge. */
  static void writeLine(String line) {
    try {
      OUT.write(line.concat("\n").getBytes(StandardCharsets.US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the program, whatever threads are alive. */
  static void end(int status) {
    System.err.flush();
    Runtime.getRuntime().halt(status);
  }

  private static final class Crash implements Thread.UncaughtExceptionHandler {
    @Override
    public void uncaughtException(Thread thread, Throwable cause) {
      try {
        cause.printStackTrace();
      } finally {
        end(1);
      }
    }
  }
}
