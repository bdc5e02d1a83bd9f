package io.iamend.explain;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** The event ids met so far, as 64-bit hashes, which take a tenth of the strings' memory. */
final class SeenEventIds {
  /** Past this many it starts afresh, and so stays within 32 MiB. */
  static final int MOST = 3_000_000;

  // Random, so that no input can be prepared to collide.
  private final long seed = ThreadLocalRandom.current().nextLong();
  private long[] slots = new long[1 << 10];
  private int size;

  /** False if the id was there already. */
  boolean add(String id) {
    long hash = seed;
    for (int i = 0; i < id.length(); i++) {
      hash = (hash ^ id.charAt(i)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 29;
    }
    if (size == MOST) {
      Arrays.fill(slots, 0);
      size = 0;
    } else if (size > slots.length / 4 * 3) {
      long[] old = slots;
      slots = new long[old.length * 2];
      Arrays.stream(old).filter(kept -> kept != 0).forEach(this::insert);
    }
    boolean added = insert(hash == 0 ? 1 : hash);
    size += added ? 1 : 0;
    return added;
  }

  private boolean insert(long hash) {
    int mask = slots.length - 1;
    int slot = (int) hash & mask;
    while (slots[slot] != 0 && slots[slot] != hash) {
      slot = (slot + 1) & mask;
    }
    boolean free = slots[slot] == 0;
    slots[slot] = hash;
    return free;
  }
}
