package io.iamend.catalog;

import io.iamend.text.Coded;

/** Whose profile it is, which decides the form of the lasting fix. */
public enum Tool implements Coded {
  KOPS,
  CAPA,
  /** A profile that the operator added in the configuration. */
  CUSTOM
}
