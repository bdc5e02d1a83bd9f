package io.iamend.denial.export;

import java.io.IOException;
import java.io.InputStream;

/**
 * Bytes to read: a file, standard input or an S3 object.
 *
 * @param size in bytes, or {@link #UNKNOWN_SIZE}
 */
public record Source(String name, long size, Opener opener) {
  public static final long UNKNOWN_SIZE = -1;

  /** Opens the bytes, once. */
  @FunctionalInterface
  public interface Opener {
    InputStream open() throws IOException;
  }
}
