package io.iamend.cli;

import io.iamend.text.Json;
import io.iamend.text.Sha256;

/**
 * Sets up Jackson and SHA-256 on a second thread while the first one parses the arguments. Both are
 * slow to start, and neither initialises another class of iamend, so the threads cannot deadlock.
 */
final class Preloading extends Thread {
  Preloading() {
    super("preloading");
    setDaemon(true);
  }

  @Override
  public void run() {
    Sha256.hex(Json.compact(Json.parse("{\"a\":[1]}")));
  }
}
