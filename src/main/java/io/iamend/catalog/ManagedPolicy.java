package io.iamend.catalog;

import io.iamend.policy.PolicyDocument;
import io.iamend.text.Internal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The catalog's copy of an AWS managed policy that an add-on or an EKS role relies on. It stands in
 * where a file names an attachment and lacks its document. What IAM itself returns comes first.
 *
 * @param path as in {@code /service-role/}
 * @param permissions one for each action of each statement
 */
@Internal
public record ManagedPolicy(String name, String path, List<Permission> permissions) {
  private static final Pattern AWS_OWNED = Pattern.compile("arn:[a-z-]+:iam::aws:policy/.+");
  private static final Pattern NAME = Pattern.compile("[\\w-]{1,128}");

  public ManagedPolicy {
    permissions = List.copyOf(permissions);
  }

  /** The policy with this ARN. AWS's own guides disagree on paths, so only the name counts. */
  public static Optional<ManagedPolicy> ofArn(String arn) {
    return AWS_OWNED.matcher(arn).matches()
        ? find(arn.substring(arn.lastIndexOf('/') + 1))
        : Optional.empty();
  }

  public static Optional<ManagedPolicy> find(String name) {
    return NAME.matcher(name).matches()
        ? Block.resource(CatalogFiles.managedPolicyPath(name)).map(CatalogFiles::readManagedPolicy)
        : Optional.empty();
  }

  static List<ManagedPolicy> named(Collection<String> names) {
    return names.stream().flatMap(name -> find(name).stream()).toList();
  }

  public String arn(String partition) {
    return "arn:" + partition + ":iam::aws:policy" + path + name;
  }

  public PolicyDocument document(String partition) {
    Bindings values = Bindings.NONE.with(Variable.PARTITION, partition);
    return new PolicyDocument(permissions.stream().map(one -> one.bind(values)).toList());
  }
}
