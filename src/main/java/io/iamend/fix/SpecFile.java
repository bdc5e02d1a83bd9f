package io.iamend.fix;

import io.iamend.text.InputException;
import io.iamend.text.TextFiles;
import java.nio.charset.Charset;
import java.util.Arrays;

/** A file's text, with what it takes to write it back in the encoding that it came in. */
public record SpecFile(String text, Charset charset, boolean byteOrderMark) {
  private static final String MARK = "\uFEFF";

  /** Refuses bytes that would not survive being written back. */
  public static SpecFile decode(byte[] bytes) {
    Charset charset = TextFiles.charsetOf(bytes);
    String whole = new String(bytes, charset);
    if (!Arrays.equals(whole.getBytes(charset), bytes)) {
      throw new InputException("not valid " + charset + " text; save it as UTF-8");
    }
    boolean marked = whole.startsWith(MARK);
    return new SpecFile(marked ? whole.substring(1) : whole, charset, marked);
  }

  public byte[] encode(String edited) {
    return ((byteOrderMark ? MARK : "") + edited).getBytes(charset);
  }
}
