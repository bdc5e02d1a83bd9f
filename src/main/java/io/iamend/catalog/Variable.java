package io.iamend.catalog;

import io.iamend.text.Coded;
import java.util.regex.Pattern;

/** A blank in a catalog statement. Its value is a literal: it can hold no wildcard or variable. */
public enum Variable implements Coded {
  PARTITION("--partition", "aws[a-z-]{0,20}"),
  ACCOUNT("--account", "\\d{12}"),
  REGION("--region", "[a-z]{2,4}(-[a-z]{1,16}){1,2}-\\d{1,2}"),
  CLUSTER("--cluster", "[A-Za-z0-9][\\w.-]{0,252}"),
  /** The state store's bucket. */
  STATE_BUCKET("--state-store", "[a-z0-9][a-z0-9._-]{1,254}"),
  /** The bucket and its key prefix, if any; a cluster's state is under {@code STORE/CLUSTER/}. */
  STATE_STORE("--state-store", "[a-z0-9][a-z0-9._-]{1,254}(/[\\w+=,.@-]{1,128}){0,16}"),
  DNS_ZONE("--dns-zone", "[A-Z0-9]{1,32}"),
  /** CAPA's namePrefix. */
  NAME_PREFIX("--name-prefix", "[\\w+=,.@-]{0,63}"),
  /** CAPA's nameSuffix. */
  NAME_SUFFIX("--name-suffix", "[\\w+=,.@-]{0,63}");

  private final String flag;
  private final String form;

  Variable(String flag, String form) {
    this.flag = flag;
    this.form = form;
  }

  /** How the catalog writes it. Braces are doubled so that IAM's own variables stay apart. */
  public String placeholder() {
    return "{{" + code() + "}}";
  }

  /** The command-line flag that gives its value. */
  public String flag() {
    return flag;
  }

  public boolean accepts(String value) {
    return Pattern.matches(form, value);
  }
}
