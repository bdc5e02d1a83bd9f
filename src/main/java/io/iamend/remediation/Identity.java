package io.iamend.remediation;

/** Who is asking, as AWS or Slack has established it. Never build one from a caller's own words. */
public sealed interface Identity {
  /** The ARN or the member id, for the history. */
  String label();

  /** The ARN that STS returned: a user, or a session of a role. */
  record Aws(String arn) implements Identity {
    @Override
    public String label() {
      return arn;
    }
  }

  /** The member named in a request whose signature has been verified. */
  record Slack(String memberId) implements Identity {
    @Override
    public String label() {
      return "slack:" + memberId;
    }
  }
}
