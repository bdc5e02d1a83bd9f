package io.iamend.denial;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.denial.Caller.Credentials;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.Json;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the caller in an ARN or in CloudTrail's userIdentity. */
public final class Callers {
  static final Caller NOBODY = new Caller.Unnamed(null);

  private static final Pattern ARN =
      Pattern.compile(
          "(?:arn:([^:]*+):(?:iam|sts):[^:]*+:([^:]*+)|.*?)(?:^|:)"
              + "(?:(assumed-role|role|user|federated-user)/(.*+)|root)");
  private static final Pattern NAME = Pattern.compile("[\\w+=,.@-]{1,64}");
  private static final Pattern INSTANCE_SESSION = Pattern.compile("i-[0-9a-f]{8,17}");

  // Session names hold 64 characters, so EKS often cuts the UUID.
  private static final Pattern POD_SESSION = Pattern.compile("eks-.+-[0-9a-f]{8}-[0-9a-f-]{4,27}");

  private Callers() {}

  /** The caller that an ARN names: a role, a user or a session, whole or partly redacted. */
  public static Caller fromArn(String text) {
    Matcher arn = ARN.matcher(text);
    if (text.length() > Bounds.ARN || !arn.matches()) {
      return NOBODY;
    }
    String kind = arn.group(3);
    if (kind == null || kind.equals("federated-user")) {
      return new Caller.Other(
          kind == null ? "Root" : "FederatedUser", Bounds.shorten(text, Bounds.NAME));
    }
    String rest = arn.group(4);
    boolean session = kind.equals("assumed-role");
    int slash = rest.lastIndexOf('/');
    String role = slash < 0 ? rest : rest.substring(0, slash);
    String name = session ? role.substring(role.lastIndexOf('/') + 1) : rest.substring(slash + 1);
    if (!NAME.matcher(name).matches() || name.contains("...")) {
      return NOBODY;
    }
    String whole =
        "arn:"
            + arn.group(1)
            + ":iam::"
            + arn.group(2)
            + ":"
            + (session ? "role/" + name : kind + "/" + rest);
    Credentials credentials =
        session && slash >= 0 ? bySessionName(rest.substring(slash + 1)) : Credentials.OTHER;
    return PrincipalArn.parse(whole)
        .<Caller>map(principal -> new Caller.Iam(principal, !session, null, credentials))
        .orElseGet(() -> new Caller.Unnamed(name));
  }

  /** Whether both are known and are not the same. A path is left out, since a session lacks it. */
  static boolean differ(Caller first, Caller second) {
    return first instanceof Caller.Iam one
        && second instanceof Caller.Iam other
        && !(one.arn().name().equals(other.arn().name())
            && one.arn().account().equals(other.arn().account()));
  }

  static Caller fromIdentity(JsonNode identity) {
    String type = Objects.requireNonNullElse(Json.text(identity, "type"), "Unknown");
    return switch (type) {
      case "AssumedRole", "Role" -> role(identity);
      case "IAMUser" -> user(identity);
      default ->
          new Caller.Other(NAME.matcher(type).matches() ? type : "Unknown", nameOfOther(identity));
    };
  }

  private static Caller role(JsonNode identity) {
    JsonNode session = identity.path("sessionContext");
    JsonNode issuer = session.path("sessionIssuer");
    Caller bySession = fromArn(identity.path("arn").asText());
    Credentials credentials =
        bySession instanceof Caller.Iam iam ? iam.credentials() : Credentials.OTHER;
    if (Json.text(session.path("webIdFederationData"), "federatedProvider") != null) {
      credentials = Credentials.WEB_IDENTITY;
    } else if (session.hasNonNull("ec2RoleDelivery")) {
      credentials = Credentials.INSTANCE_PROFILE;
    }
    Optional<PrincipalArn> role = PrincipalArn.parse(issuer.path("arn").asText());
    if (role.isPresent() && role.get().kind() == PrincipalArn.Kind.ROLE) {
      return new Caller.Iam(role.get(), true, uniqueId(issuer), credentials);
    }
    if (bySession instanceof Caller.Iam iam) {
      return new Caller.Iam(iam.arn(), iam.pathKnown(), uniqueId(identity), credentials);
    }
    return bySession.equals(NOBODY) ? byUserName(issuer) : bySession;
  }

  private static Caller user(JsonNode identity) {
    Caller caller = fromArn(identity.path("arn").asText());
    if (caller instanceof Caller.Iam iam) {
      return new Caller.Iam(iam.arn(), iam.pathKnown(), uniqueId(identity), Credentials.OTHER);
    }
    return caller.equals(NOBODY) ? byUserName(identity) : caller;
  }

  private static Caller byUserName(JsonNode identity) {
    String name = identity.path("userName").asText();
    boolean shown = NAME.matcher(name).matches() && !name.startsWith("HIDDEN_DUE_TO");
    return shown && !identity.path("userName").isNull() ? new Caller.Unnamed(name) : NOBODY;
  }

  /** A session's principalId is the RoleId, a colon and the session's name. */
  static @Nullable String uniqueId(@Nullable String principalId) {
    if (principalId == null) {
      return null;
    }
    int colon = principalId.indexOf(':');
    return Bounds.wholeOrNull(
        colon < 0 ? principalId : principalId.substring(0, colon), Bounds.NAME);
  }

  private static @Nullable String uniqueId(JsonNode identity) {
    return uniqueId(Json.text(identity, "principalId"));
  }

  private static @Nullable String nameOfOther(JsonNode identity) {
    for (String field : new String[] {"arn", "userName", "invokedBy", "accountId"}) {
      String name = Json.text(identity, field);
      if (name != null) {
        return Bounds.shorten(name, Bounds.NAME);
      }
    }
    return null;
  }

  private static Credentials bySessionName(String session) {
    if (INSTANCE_SESSION.matcher(session).matches()) {
      return Credentials.INSTANCE_PROFILE;
    }
    return session.length() <= 128 && POD_SESSION.matcher(session).matches()
        ? Credentials.POD_IDENTITY
        : Credentials.OTHER;
  }
}
