package io.iamend.denial.export;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** Reads a stream on a second thread, because one gzip stream cannot be split between cores. */
final class ReadAhead extends InputStream {
  private static final int CHUNK_BYTES = 256 << 10;
  private static final int QUEUED_CHUNKS = 16;

  private static final class Chunk {
    final byte[] bytes = new byte[CHUNK_BYTES];
    int length;
    boolean last;
    @Nullable IOException failure;
  }

  private final BlockingQueue<Chunk> filled = new ArrayBlockingQueue<>(QUEUED_CHUNKS);
  private final BlockingQueue<Chunk> spare = new ArrayBlockingQueue<>(QUEUED_CHUNKS + 3);
  private final Thread producer;
  private Chunk current = new Chunk();
  private int position;

  /** The caller still closes the stream. */
  ReadAhead(InputStream in) {
    producer = new Thread(() -> produce(in), "read-ahead");
    producer.setDaemon(true);
    producer.start();
  }

  private void produce(InputStream in) {
    try {
      Chunk chunk;
      do {
        chunk = spare.poll();
        if (chunk == null) {
          chunk = new Chunk();
        }
        fill(chunk, in);
        filled.put(chunk);
      } while (!chunk.last);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private static void fill(Chunk chunk, InputStream in) {
    chunk.length = 0;
    try {
      while (!chunk.last && chunk.length < CHUNK_BYTES) {
        int count = in.read(chunk.bytes, chunk.length, CHUNK_BYTES - chunk.length);
        chunk.last = count < 0;
        chunk.length += Math.max(count, 0);
      }
    } catch (IOException | RuntimeException e) {
      chunk.failure = e instanceof IOException io ? io : new IOException(e.getMessage(), e);
      chunk.last = true;
    }
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? current.bytes[position++] & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length > 0 && !hasMore()) {
      return -1;
    }
    int count = Math.min(length, current.length - position);
    System.arraycopy(current.bytes, position, into, offset, count);
    position += count;
    return count;
  }

  private boolean hasMore() throws IOException {
    while (position == current.length) {
      if (current.failure != null) {
        throw current.failure;
      }
      if (current.last) {
        return false;
      }
      spare.add(current);
      try {
        current = filled.take();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted");
      }
      position = 0;
    }
    return true;
  }

  @Override
  public void close() {
    producer.interrupt();
  }
}
