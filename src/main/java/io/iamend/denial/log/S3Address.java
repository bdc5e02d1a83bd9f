package io.iamend.denial.log;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An {@code s3://} address in a log. S3's denials often name neither action nor resource.
 *
 * @param key empty for a bucket
 * @param doing the words before the address, in lower case
 */
record S3Address(String bucket, String key, String doing) {
  private static final int WORDS_BEFORE = 80;
  private static final Pattern ADDRESS =
      Pattern.compile("s3://([^\\s\"'/:]{1,255}+)/?([^\\s\"':,]{0,1024}+)");
  private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9._-]{1,254}");
  private static final Pattern REDACTED = Pattern.compile("\\.\\.\\.|[…<>*${}\\[\\]]");

  /** A cluster's folder in a kops state store, known by what kops keeps in it. */
  private static final Pattern CLUSTER_FOLDER =
      Pattern.compile(
          "(?:^|/)([a-z0-9][a-z0-9.-]{0,252}+)/(?:(?:pki|secrets|addons|manifests|backups"
              + "|instancegroup|igconfig)(?:/|$)"
              + "|(?:config|cluster\\.spec|cluster-completed\\.spec|kops-version\\.txt)$)");

  private static final Pattern VERB =
      Pattern.compile(
          "(?<put>writ|upload|creat|put)|(?<list>list)|(?<delete>delet|remov)"
              + "|(?<get>read|fetch|load|get)");

  static @Nullable S3Address lastIn(String text) {
    int at = text.lastIndexOf("s3://");
    Matcher match = ADDRESS.matcher(text);
    if (at < 0 || !match.region(at, text.length()).lookingAt()) {
      return null;
    }
    String doing = text.substring(Math.max(0, at - WORDS_BEFORE), at).toLowerCase(Locale.ROOT);
    return new S3Address(match.group(1), match.group(2), doing);
  }

  /** The action that the last verb before the address implies. */
  @Nullable String action() {
    String action = null;
    for (Matcher verb = VERB.matcher(doing); verb.find(); ) {
      if (verb.group("put") != null) {
        action = "s3:PutObject";
      } else if (verb.group("list") != null) {
        action = "s3:ListBucket";
      } else {
        action = verb.group("delete") != null ? "s3:DeleteObject" : "s3:GetObject";
      }
    }
    return key.isEmpty() && !"s3:ListBucket".equals(action) ? null : action;
  }

  /** What the action is authorized against; null for another service or a redacted address. */
  @Nullable String arn(String partition, String action) {
    boolean onObject = action.contains("Object") && !action.contains("Bucket");
    if (!action.startsWith("s3:")
        || !BUCKET.matcher(bucket).matches()
        || REDACTED.matcher(bucket + (onObject ? key : "")).find()
        || (onObject && key.isEmpty())) {
      return null;
    }
    return "arn:" + partition + ":s3:::" + bucket + (onObject ? "/" + key : "");
  }

  @Nullable String cluster() {
    Matcher folder = CLUSTER_FOLDER.matcher(key);
    return folder.find() && !folder.group(1).contains("...") ? folder.group(1) : null;
  }
}
