package io.iamend.denial;

import static java.util.Map.entry;

import io.iamend.text.Internal;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** IAM action names, and the action that authorizes an API operation. */
public final class Actions {
  /** What a node calls, under its own role, to get a pod the credentials of Pod Identity. */
  @Internal public static final String POD_IDENTITY = "eks-auth:AssumeRoleForPodIdentity";

  private static final Pattern ACTION =
      Pattern.compile("([A-Za-z][A-Za-z0-9-]{0,63}):([A-Za-z][A-Za-z0-9]{0,127})");
  private static final Pattern API_VERSION =
      Pattern.compile("(\\d{8}(v\\d+)?|\\d{4}_\\d\\d_\\d\\d)$");
  private static final Pattern S3_BUCKET_SETTING =
      Pattern.compile(
          "s3:(Get|List|Put|Delete)Bucket"
              + "(Accelerate|Analytics|Encryption|IntelligentTiering|Inventory|Lifecycle|Metrics"
              + "|Replication)(?:Configurations?)?");

  /** Event sources and SDK service ids, without spaces, that are not their own IAM prefix. */
  private static final Map<String, String> PREFIXES =
      Map.ofEntries(
          entry("cloudwatchevents", "events"),
          entry("cloudwatchlogs", "logs"),
          entry("efs", "elasticfilesystem"),
          entry("eksauth", "eks-auth"),
          entry("elasticloadbalancingv2", "elasticloadbalancing"),
          entry("elb", "elasticloadbalancing"),
          entry("elbv2", "elasticloadbalancing"),
          entry("email", "ses"),
          entry("eventbridge", "events"),
          entry("monitoring", "cloudwatch"),
          entry("resourcegroupstaggingapi", "tag"),
          entry("tagging", "tag"),
          entry("wafregional", "waf-regional"));

  private static final Map<String, String> RENAMED =
      Map.ofEntries(
          entry("kms:ReEncrypt", "kms:ReEncryptFrom"),
          entry("lambda:Invoke", "lambda:InvokeFunction"),
          entry("s3:CompleteMultipartUpload", "s3:PutObject"),
          entry("s3:CopyObject", "s3:PutObject"),
          entry("s3:CreateMultipartUpload", "s3:PutObject"),
          entry("s3:DeleteBucketCors", "s3:PutBucketCORS"),
          entry("s3:DeleteBucketOwnershipControls", "s3:PutBucketOwnershipControls"),
          entry("s3:DeleteBucketPublicAccessBlock", "s3:PutBucketPublicAccessBlock"),
          entry("s3:DeleteBucketTagging", "s3:PutBucketTagging"),
          entry("s3:DeleteObjects", "s3:DeleteObject"),
          entry("s3:DeletePublicAccessBlock", "s3:PutBucketPublicAccessBlock"),
          entry("s3:GetBucketNotificationConfiguration", "s3:GetBucketNotification"),
          entry("s3:GetObjectLockConfiguration", "s3:GetBucketObjectLockConfiguration"),
          entry("s3:GetPublicAccessBlock", "s3:GetBucketPublicAccessBlock"),
          entry("s3:HeadBucket", "s3:ListBucket"),
          entry("s3:HeadObject", "s3:GetObject"),
          entry("s3:ListBuckets", "s3:ListAllMyBuckets"),
          entry("s3:ListMultipartUploads", "s3:ListBucketMultipartUploads"),
          entry("s3:ListObjectVersions", "s3:ListBucketVersions"),
          entry("s3:ListObjects", "s3:ListBucket"),
          entry("s3:ListObjectsV2", "s3:ListBucket"),
          entry("s3:ListParts", "s3:ListMultipartUploadParts"),
          entry("s3:PutBucketNotificationConfiguration", "s3:PutBucketNotification"),
          entry("s3:PutObjectLockConfiguration", "s3:PutBucketObjectLockConfiguration"),
          entry("s3:PutPublicAccessBlock", "s3:PutBucketPublicAccessBlock"),
          entry("s3:SelectObjectContent", "s3:GetObject"),
          entry("s3:UploadPart", "s3:PutObject"),
          entry("s3:UploadPartCopy", "s3:PutObject"),
          entry("sqs:ChangeMessageVisibilityBatch", "sqs:ChangeMessageVisibility"),
          entry("sqs:DeleteMessageBatch", "sqs:DeleteMessage"),
          entry("sqs:SendMessageBatch", "sqs:SendMessage"));

  private Actions() {}

  /** The text as {@code service:Name}, its prefix in lower case; null if it is no single action. */
  public static @Nullable String normalize(String text) {
    Matcher match = ACTION.matcher(text);
    return match.matches() ? match.group(1).toLowerCase(Locale.ROOT) + ":" + match.group(2) : null;
  }

  /**
   * The action that an operation mainly needs. An action that the message names is better evidence,
   * because one call can need several.
   *
   * @param service an event source, such as {@code ec2.amazonaws.com}, or an SDK's service id, such
   *     as {@code Route 53}
   */
  public static @Nullable String ofOperation(String service, String operation) {
    if (service.length() > Bounds.NAME || operation.length() > Bounds.NAME) {
      return null;
    }
    int dot = service.indexOf('.');
    String label =
        (dot < 0 ? service : service.substring(0, dot)).replace(" ", "").toLowerCase(Locale.ROOT);
    String action =
        normalize(
            PREFIXES.getOrDefault(label, label)
                + ":"
                + API_VERSION.matcher(operation).replaceFirst(""));
    if (action == null) {
      return null;
    }
    Matcher setting = S3_BUCKET_SETTING.matcher(action);
    if (setting.matches()) {
      boolean reads = setting.group(1).equals("Get") || setting.group(1).equals("List");
      return "s3:" + (reads ? "Get" : "Put") + setting.group(2) + "Configuration";
    }
    return RENAMED.getOrDefault(action, action);
  }
}
