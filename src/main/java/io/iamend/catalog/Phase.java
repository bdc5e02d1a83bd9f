package io.iamend.catalog;

import io.iamend.text.Coded;

/** The part of a cluster's life in which the kops CLI makes a call. Every command also reads. */
public enum Phase implements Coded {
  READ,
  CREATE,
  UPDATE,
  DELETE
}
