package io.iamend.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the small files that people write or save: UTF-8, or UTF-16 with a byte-order mark. */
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

  /** UTF-16 where a byte-order mark says so, and otherwise UTF-8. */
  public static Charset charsetOf(byte[] start) {
    return switch (start.length < 2 ? 0 : ByteBuffer.wrap(start).getChar()) {
      case 0xFEFF -> UTF_16BE;
      case 0xFFFE -> UTF_16LE;
      default -> UTF_8;
    };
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
