package io.iamend.cli;

/** The {@code --format} of commands that have only these two. */
enum TextOrJson {
  TEXT,
  JSON
}
