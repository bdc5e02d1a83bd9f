package io.iamend.denial.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iamend.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Undoes gzip and UTF-16, and drops a byte-order mark, so that what follows sees plain UTF-8. */
final class Decoding {
  private static final int BUFFER_BYTES = 64 << 10;

  private Decoding() {}

  static InputStream toUtf8(InputStream raw) throws IOException {
    var in = new Peekable(raw);
    byte[] start = in.peek();
    // Browsers and sync tools sometimes compress CloudTrail's files a second time.
    for (int layers = 0; isGzip(start); layers++) {
      if (layers == ExportLimits.GZIP_LAYERS) {
        throw new IOException("compressed more than " + ExportLimits.GZIP_LAYERS + " times over");
      }
      in = new Peekable(new GZIPInputStream(in, BUFFER_BYTES));
      start = in.peek();
    }
    Charset charset = TextFiles.charsetOf(start);
    if (!charset.equals(UTF_8)) {
      in =
          new Peekable(
              ReaderInputStream.builder()
                  .setReader(new InputStreamReader(in, charset))
                  .setCharset(UTF_8)
                  .get());
      start = in.peek();
    }
    if (start.length == 3 && isByteOrderMark(start, 0)) {
      in.skipNBytes(3);
    }
    return in;
  }

  static boolean isByteOrderMark(byte[] bytes, int at) {
    return bytes[at] == (byte) 0xEF && bytes[at + 1] == (byte) 0xBB && bytes[at + 2] == (byte) 0xBF;
  }

  private static boolean isGzip(byte[] start) {
    return start.length >= 2 && start[0] == 0x1F && start[1] == (byte) 0x8B;
  }

  private static final class Peekable extends PushbackInputStream {
    Peekable(InputStream in) {
      super(in, 3);
    }

    byte[] peek() throws IOException {
      byte[] start = readNBytes(3);
      unread(start);
      return start;
    }

    /** Pushed-back bytes come alone: were the next read to fail, they would be lost with it. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return super.read(
          into, offset, pos < buf.length ? Math.min(length, buf.length - pos) : length);
    }

    /** Before Java 23, GZIPInputStream drops later members when a pipe has nothing ready. */
    @Override
    public int available() {
      return 1;
    }

    @Override
    public long skip(long count) throws IOException {
      return readNBytes((int) count).length;
    }
  }
}
