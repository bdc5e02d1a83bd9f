package io.iamend.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the small files that people write or save, whichever Unicode form their editor chose. */
public final class TextFiles {
  private static final int LARGEST_MIB = 256;

  private TextFiles() {}

  /** The file's text without its byte-order mark, or an {@link InputException} that names it. */
  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_MIB << 20);
      if (in.read() >= 0) {
        throw new InputException(file + ": larger than " + LARGEST_MIB + " MiB");
      }
      return decode(bytes);
    } catch (IOException e) {
      throw new InputException(file + ": " + describe(e), e);
    }
  }

  public static String decode(byte[] bytes) {
    String text = new String(bytes, charsetOf(bytes));
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** Tells UTF-16 from UTF-8 by a byte-order mark or by the zero byte in an ASCII character. */
  public static Charset charsetOf(byte[] start) {
    if (start.length < 2) {
      return UTF_8;
    }
    int first = start[0] & 0xFF;
    int second = start[1] & 0xFF;
    if ((first == 0xFF && second == 0xFE) || (first != 0 && second == 0)) {
      return UTF_16LE;
    }
    return (first == 0xFE && second == 0xFF) || (first == 0 && second != 0) ? UTF_16BE : UTF_8;
  }

  /** The cause in plain words: NIO's own messages are often just the path. */
  public static String describe(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }
}
