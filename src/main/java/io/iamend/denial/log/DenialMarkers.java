package io.iamend.denial.log;

import io.iamend.denial.ErrorCodes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words by which an AWS denial shows itself in text, and by which others' errors do not. */
final class DenialMarkers {
  /** What a marker says. */
  enum Kind {
    /** AWS's "not authorized to perform". */
    SENTENCE,
    /** A program's own words for a missing action, which it names. */
    NAMED,
    /** A refusal by a bucket's, a key's or a file system's own policy, which names no caller. */
    SERVICE_REFUSED,
    /** A denial's code or stock message, with no action. */
    REFUSAL,
    /** A code for credentials that AWS refused. */
    BAD_CREDENTIALS,
    /** An SDK's failure to get credentials, whose cause may follow. */
    NO_CREDENTIALS
  }

  /** One marker and its place in the text. */
  record Marker(Kind kind, int start, int end, String text, @Nullable String action) {}

  /** Every marker holds one of these, so most entries need no closer look. */
  private static final List<String> STEMS =
      List.of(
          "authoriz",
          "denied",
          "forbidden",
          "credential",
          "token",
          "explicitdeny",
          "permission",
          "signature",
          "authfailure",
          "unrecognizedclient",
          "accesskeyid",
          "requestexpired",
          "webidentity",
          "imds",
          "loopback",
          "169.254.170.23",
          "openidconnect",
          "to kms",
          "master key",
          "retrieve location",
          "have access",
          "iam creds",
          "iam role",
          "role association",
          "trust",
          "policy allows",
          "boundary allows",
          "sharedconfig",
          "ec2role",
          "verification key",
          "idprejected",
          "idpcommunication",
          "thumbprint",
          "retrieve jwt",
          "error on launch",
          "invalidkmskey",
          "403");

  private static final int LONGEST_SENTENCE = 4_096;

  private static final String ACTION = "[a-z][a-z0-9-]{1,31}:[A-Z][a-z][A-Za-z0-9]{1,126}+";

  private static final Pattern MARKER =
      Pattern.compile(
          "(?<![\\w/-])(?:"
              + "(?<sentence>(?i:(?:is )?not authorized to perform(?: action)?:? ?(?:[\"'`]|\\*\\*)?)"
              + "(?=[A-Za-z][\\w-]{1,31}:[A-Za-z]))"
              + "|(?i:not authorized|isn't authorized|(?:not have|missing|lacks?|no|insufficient) (?:\\w{1,12} ){0,2}"
              + "permissions?):?(?: (?:to|for|call|perform|invoke|use|the|action):?){0,4} [\"'\\[]?"
              + "(?<lacked>"
              + ACTION
              + ")"
              + "|no (?:[\\w-]{3,16} ){1,3}(?:policy|boundary) allows the (?<unallowed>"
              + ACTION
              + ")"
              + "|(?i:failed|unable) to call (?<called>"
              + ACTION
              + ")(?= due to missing permission)"
              + "|(?i:access denied)\\b.{0,120}? to (?:add|grant) (?<advised>"
              + ACTION
              + ")(?= permission)"
              + "|(?<stock>You are not authorized to perform this operation"
              + "|is not authorized to (?:access this resource|perform)"
              + "|Access Denied(?=\\. Please ensure you have the right AWS)"
              + "|(?:do not have|not have) permission to create the service-linked role)"
              + "|(?<own>Unauthorized to perform operation(?= [A-Z]))"
              + "|(?<token>(?i:permission denied)(?:, open|:) '?/var/run/secrets/(?:pods\\.)?eks\\.amazonaws"
              + "|/var/run/secrets/(?:pods\\.)?eks\\.amazonaws\\.com/\\S{1,64}: (?i:permission denied|no such file))"
              + "|(?<forbidden>Forbidden: Forbidden|api error Forbidden|\\(403\\)(?= ?(?:occurred )?when calling the)"
              + "|(?<=(?:\\.\\.\\.|…) )StatusCode: 403(?!,))"
              + "|(?<plain>Access Denied)"
              + "|(?<code>(?:Client\\.|AuthFailure\\.)?[A-Z][a-zA-Z]{9,60}+)(?![/-]))");

  /** How the commonest errors begin. */
  private static final List<String> OPENINGS =
      List.of(
          "AccessDenied: ",
          "AccessDeniedException: ",
          "UnauthorizedOperation: ",
          " when calling the ");

  /** What an AWS SDK or the AWS CLI prints with an error. */
  private static final Pattern FROM_AWS =
      Pattern.compile(
          "status code: 4|StatusCode: 4|Status Code: 4|when calling the|operation error |api error "
              + "|arn:aws|s3://|amazonaws\\.com|<RequestId>|AccessDenied: Access Denied|API: \\w++:"
              + "|(?<![A-Za-z])(?:AWS|aws|EC2|ec2|S3|IAM|[Rr]oute ?53)(?![a-z])");

  private static final Pattern FROM_S3 =
      Pattern.compile("s3://|(?<![A-Za-z])S3(?![a-z])|s3[.-][\\w.-]{0,30}amazonaws|API: s3:");

  /** Java, Spring and Google Cloud have errors of the same names. */
  private static final Pattern FROM_ELSEWHERE =
      Pattern.compile(
          "(?:nio\\.file|security\\.access)\\.AccessDenied|gs://|googleapis?[.:]"
              + "|AccessDeniedException: 403 ");

  /** AWS's codes for bad credentials that any program might use too. */
  private static final List<String> COMMON_NAMES =
      List.of("AuthFailure", "ExpiredToken", "InvalidSignature", "InvalidToken", "RequestExpired");

  private DenialMarkers() {}

  static boolean mightBeIn(List<LogLine> lines) {
    // A line can break inside a word or between two.
    return hasStem(lines, "") || (lines.size() > 1 && hasStem(lines, " "));
  }

  private static boolean hasStem(List<LogLine> lines, String between) {
    var joined = new StringBuilder();
    lines.forEach(line -> joined.append(line.text().strip()).append(between));
    String text = joined.toString().toLowerCase(Locale.ROOT);
    return STEMS.stream().anyMatch(text::contains);
  }

  static boolean hasCode(String line) {
    return OPENINGS.stream().anyMatch(line::contains);
  }

  /** The markers in an unwrapped entry, in order. */
  static List<Marker> in(String text) {
    boolean elsewhere = FROM_ELSEWHERE.matcher(text).find();
    boolean aws = !elsewhere && FROM_AWS.matcher(text).find();
    boolean s3 = !elsewhere && FROM_S3.matcher(text).find();
    List<Marker> found = phrasesIn(text);
    for (Matcher match = MARKER.matcher(text); match.find(); ) {
      Kind kind = kindOf(match, text, aws, s3, elsewhere);
      if (kind != null) {
        found.add(new Marker(kind, match.start(), match.end(), match.group(), actionOf(match)));
      }
    }
    found.sort(Comparator.comparingInt(Marker::start));
    List<Marker> markers = new ArrayList<>();
    for (Marker marker : found) {
      if (markers.isEmpty() || markers.get(markers.size() - 1).end() <= marker.start()) {
        markers.add(marker);
      }
    }
    return markers;
  }

  private static List<Marker> phrasesIn(String text) {
    List<Marker> markers = new ArrayList<>();
    for (StockPhrase phrase : StockPhrase.ALL) {
      String words = phrase.words();
      int at = text.contains(phrase.beside()) ? phrase.indexIn(text, 0) : -1;
      for (; at >= 0; at = phrase.indexIn(text, at + words.length())) {
        markers.add(new Marker(phrase.kind(), at, at + words.length(), words, null));
      }
    }
    return markers;
  }

  private static @Nullable Kind kindOf(
      Matcher match, String text, boolean aws, boolean s3, boolean elsewhere) {
    if (match.group("sentence") != null) {
      return Kind.SENTENCE;
    }
    if (match.group("unallowed") != null) {
      // After the start of AWS's sentence, this clause is only its end.
      int from = Math.max(0, match.start() - LONGEST_SENTENCE);
      boolean whole = text.substring(from, match.start()).contains("ot authorized");
      return whole ? null : Kind.NAMED;
    }
    if (actionOf(match) != null) {
      return Kind.NAMED;
    }
    if (match.group("token") != null) {
      return Kind.NO_CREDENTIALS;
    }
    if (match.group("own") != null) {
      return Kind.REFUSAL;
    }
    if (match.group("plain") != null) {
      return s3 ? Kind.REFUSAL : null;
    }
    String code = match.group("code");
    if (code == null) {
      boolean onlyEc2SaysIt = match.group().startsWith("You") && !elsewhere;
      return aws || onlyEc2SaysIt ? Kind.REFUSAL : null;
    }
    // A code with a message after it is the Go SDK's form, even where nothing else says AWS.
    boolean reported = aws || (!elsewhere && text.startsWith(": ", match.end()));
    if (ErrorCodes.isBadCredentials(code)) {
      return aws || (reported && !COMMON_NAMES.contains(code)) ? Kind.BAD_CREDENTIALS : null;
    }
    boolean denial = ErrorCodes.isDenial(code) && !code.startsWith("Forbidden");
    return denial && (reported || code.endsWith("UnauthorizedOperation")) ? Kind.REFUSAL : null;
  }

  private static @Nullable String actionOf(Matcher match) {
    String text = match.group();
    if (text.endsWith("ServiceLinkedRoleCreationNotPermitted")
        || text.endsWith("service-linked role")) {
      return "iam:CreateServiceLinkedRole";
    }
    for (String group : List.of("lacked", "called", "unallowed", "advised")) {
      if (match.group(group) != null) {
        return match.group(group);
      }
    }
    return null;
  }
}
