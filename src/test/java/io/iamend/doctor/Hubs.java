package io.iamend.doctor;

import io.iamend.aws.AwsClients;
import io.iamend.catalog.BundledCatalog;
import io.iamend.config.Configuration;
import io.iamend.config.ConfigurationReader;
import io.iamend.deploy.ParameterPlan;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.regions.Region;

/** Stacks for the checks that call nothing. */
final class Hubs {
  static final String ACCOUNT = "111122223333";

  private Hubs() {}

  /** Each output but the stack's id has its own name as its value. */
  static Hub with(String... parameters) {
    Map<String, String> values = ParameterPlan.parse(List.of(parameters));
    var clients =
        AwsClients.at(
            URI.create("http://127.0.0.1:1"),
            Region.EU_WEST_1,
            AnonymousCredentialsProvider.create());
    return new Hub(
        clients,
        "iamend",
        key -> Optional.ofNullable(values.get(key)),
        key ->
            key.equals("StackId")
                ? "arn:aws:cloudformation:eu-west-1:" + ACCOUNT + ":stack/iamend/1"
                : key);
  }

  static Configuration configuration(String yaml) {
    return ConfigurationReader.parse("version: 1\n" + yaml, "test", BundledCatalog.load());
  }
}
