package io.iamend.config;

import java.util.List;

/**
 * One person, who counts once whichever of their identities they use.
 *
 * @param iam exact ARNs: a user, a role (any session of it), or one assumed-role session
 * @param slack Slack member ids
 */
public record Approver(String name, List<String> iam, List<String> slack) {
  public Approver {
    iam = List.copyOf(iam);
    slack = List.copyOf(slack);
  }
}
