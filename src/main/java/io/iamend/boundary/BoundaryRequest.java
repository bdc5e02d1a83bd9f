package io.iamend.boundary;

import io.iamend.policy.Statement;
import io.iamend.text.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The roles that one boundary must serve, and the ways in which it may be widened to fit.
 *
 * @param standIn the label of the role as which every unlisted principal is treated, or null where
 *     an unlisted principal may do nothing
 * @param sharings the least harmful first
 * @param setsBoundaries whether the holder's job is to put boundaries on roles, as kops's CLI does
 */
@Internal
public record BoundaryRequest(
    List<Role> roles, @Nullable String standIn, List<Sharing> sharings, boolean setsBoundaries) {
  public BoundaryRequest {
    roles = List.copyOf(roles);
    sharings = List.copyOf(sharings);
  }

  /**
   * One role under the boundary.
   *
   * @param label what the output calls it, which is usually its profile
   * @param name its name in IAM, without a path
   * @param widenable false where workloads can reach its credentials, so that it must gain nothing
   * @param statements the Allow statements that must keep working
   */
  public record Role(String label, String name, boolean widenable, List<Statement> statements) {
    public Role {
      statements = List.copyOf(statements);
    }
  }

  /**
   * Lets some roles be given what others may, so that their statements need be written only once.
   * S3 is never shared, because the state store holds the cluster's keys.
   *
   * @param explanation the sentence that tells the user, if this step is taken
   */
  public record Sharing(List<String> givers, List<String> takers, String explanation) {
    public Sharing {
      givers = List.copyOf(givers);
      takers = List.copyOf(takers);
    }
  }
}
