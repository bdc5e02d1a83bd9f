package io.iamend.denial.log;

import io.iamend.catalog.Profile;
import io.iamend.denial.Program;
import io.iamend.denial.ProgramHint;
import io.iamend.denial.Programs;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an entry as a whole tells of its errors: who wrote it, when and where.
 *
 * @param unfinished whether it lacks its end
 */
record EntryFacts(
    @Nullable Program program,
    boolean showsKops,
    @Nullable String cluster,
    @Nullable Instant time,
    @Nullable String region,
    boolean unfinished) {
  /** A time further in than this belongs to the message, and not to the entry. */
  private static final int HEADER_LENGTH = 200;

  /** klog and syslog give no year or zone, and a guess would misdate old logs. */
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d)(?:\\.\\d{1,9})?(?:Z|([+-]\\d\\d):?(\\d\\d))"
              + "|(?:\"ts\": ?|^)(1\\d{9}(?:\\.\\d{1,9})?|1\\.\\d{6,18}e\\+09)(?:\\d{3})?(?![\\d.])");

  private static final String REGION_NAME = "([a-z]{2}(?:-gov)?-[a-z]{4,9}-\\d)";
  private static final Pattern REGION =
      Pattern.compile(
          "arn:aws[a-z-]{0,20}:[a-z0-9-]{1,64}:"
              + REGION_NAME
              + ":|\\."
              + REGION_NAME
              + "\\.(?:amazonaws|compute)");

  static EntryFacts of(String prefix, String text) {
    String whole = prefix + text;
    S3Address address = S3Address.lastIn(text);
    Matcher region = REGION.matcher(whole);
    Program program = Programs.ofLog(whole).orElse(null);
    String cluster = address == null ? null : address.cluster();
    if (cluster == null && program != null && Profile.KOPS_OPERATOR.equals(program.profile())) {
      cluster = KopsTasks.clusterIn(text);
    }
    return new EntryFacts(
        program,
        ProgramHint.showsKops(whole),
        cluster,
        timeIn(whole.substring(0, Math.min(HEADER_LENGTH, whole.length()))),
        region.find() ? region.group(region.group(1) == null ? 2 : 1) : null,
        isUnfinished(text));
  }

  /** An open quotation or an open klog {@code err=<} shows that the rest was cut off. */
  private static boolean isUnfinished(String text) {
    int block = text.lastIndexOf("=< ");
    boolean openBlock = block >= 0 && text.indexOf(" >", block) < 0;
    return openBlock || text.chars().filter(c -> c == '"').count() % 2 == 1;
  }

  private static @Nullable Instant timeIn(String header) {
    Matcher time = TIME.matcher(header);
    if (!time.find()) {
      return null;
    }
    if (time.group(4) != null) {
      return Instant.ofEpochSecond((long) Double.parseDouble(time.group(4)));
    }
    String offset = time.group(2) == null ? "Z" : time.group(2) + ":" + time.group(3);
    try {
      return OffsetDateTime.parse(time.group(1).replace(' ', 'T') + offset).toInstant();
    } catch (DateTimeException notADate) {
      return null;
    }
  }
}
