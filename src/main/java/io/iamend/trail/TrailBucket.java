package io.iamend.trail;

import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.denial.export.LocalSources;
import io.iamend.denial.export.Period;
import io.iamend.denial.export.Source;
import io.iamend.text.InputException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The log files under an {@code s3://} prefix, without listing the years outside a period. */
public final class TrailBucket {
  private static final Pattern URL = Pattern.compile("s3://([^/]+)/?(.*)");
  private static final Pattern REGION_FOLDER =
      Pattern.compile("(?:.*/)?CloudTrail/[a-z]{2,4}-[a-z-]+-\\d+/");
  private static final Pattern DATED_KEY =
      Pattern.compile("(?:.*/)?CloudTrail/[^/]+/(\\d{4}/\\d\\d/\\d\\d)/.*");
  private static final DateTimeFormatter DAY =
      DateTimeFormatter.ofPattern("uuuu/MM/dd").withZone(ZoneOffset.UTC);

  /** A file is dated by its delivery, which can be late and so fall on the day after its events. */
  private static final Duration LATEST_DELIVERY = Duration.ofDays(1);

  private final S3Client s3;

  public TrailBucket(AwsClients clients) {
    s3 = clients.build(S3Client.builder().crossRegionAccessEnabled(true));
  }

  /**
   * The objects at or under the URL.
   *
   * @throws InputException if they cannot be listed, or there are none at all
   */
  public List<Source> sources(String url, Period period) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new InputException(url + ": expected s3://BUCKET/PREFIX");
    }
    var listing = new Listing(parts.group(1), period);
    try {
      listing.addFolder(parts.group(2));
    } catch (SdkException e) {
      throw new InputException(url + ": cannot list it: " + AwsErrors.describe(e), e);
    }
    if (!listing.foundAnything) {
      throw new InputException(url + ": no objects have this prefix");
    }
    return listing.sources;
  }

  private final class Listing {
    private final String bucket;
    private final Period period;
    private final List<Source> sources = new ArrayList<>();
    private boolean foundAnything;

    Listing(String bucket, Period period) {
      this.bucket = bucket;
      this.period = period;
    }

    /** Descends through accounts and regions, folder by folder, until keys sort by date. */
    void addFolder(String prefix) {
      if (REGION_FOLDER.matcher(prefix).matches()) {
        addRegion(prefix);
        return;
      }
      for (ListObjectsV2Response page :
          s3.listObjectsV2Paginator(r -> r.bucket(bucket).prefix(prefix).delimiter("/"))) {
        page.contents().forEach(this::add);
        for (CommonPrefix folder : page.commonPrefixes()) {
          foundAnything = true;
          if (holdsRecords(folder.prefix())) {
            addFolder(folder.prefix());
          }
        }
      }
    }

    private void addRegion(String prefix) {
      Instant since = period.since();
      Instant until = period.until();
      foundAnything |= since != null;
      String startAfter = since == null ? null : prefix + DAY.format(since);
      for (S3Object object :
          s3.listObjectsV2Paginator(r -> r.bucket(bucket).prefix(prefix).startAfter(startAfter))
              .contents()) {
        add(object);
        Instant day = dayOf(object.key());
        if (day != null && until != null && day.minus(LATEST_DELIVERY).isAfter(until)) {
          return;
        }
      }
    }

    private void add(S3Object object) {
      foundAnything = true;
      String key = object.key();
      Instant day = dayOf(key);
      boolean inPeriod =
          day == null
              || period.overlaps(
                  day.minus(LATEST_DELIVERY), day.plus(Duration.ofDays(1)).minusNanos(1));
      if (inPeriod && object.size() > 0 && holdsRecords(key)) {
        sources.add(
            new Source("s3://" + bucket + "/" + key, object.size(), () -> open(bucket, key)));
      }
    }
  }

  private static boolean holdsRecords(String key) {
    return !LocalSources.isDigest(key)
        && !key.contains("/CloudTrail-Insight/")
        && !key.contains("/CloudTrail-Aggregated/");
  }

  private static @Nullable Instant dayOf(String key) {
    Matcher dated = DATED_KEY.matcher(key);
    try {
      return dated.matches()
          ? LocalDate.parse(dated.group(1), DAY).atStartOfDay(ZoneOffset.UTC).toInstant()
          : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** One object that is archived, or under a key that the caller may not use, spoils no other. */
  private InputStream open(String bucket, String key) throws IOException {
    try {
      return new FilterInputStream(s3.getObject(r -> r.bucket(bucket).key(key))) {
        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
          try {
            return super.read(into, offset, length);
          } catch (SdkException e) {
            throw new IOException(AwsErrors.describe(e), e);
          }
        }
      };
    } catch (SdkException e) {
      throw new IOException(AwsErrors.describe(e), e);
    }
  }
}
