package io.iamend.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.cloudtrail.model.AdvancedEventSelector;
import software.amazon.awssdk.services.cloudtrail.model.AdvancedFieldSelector;
import software.amazon.awssdk.services.cloudtrail.model.DataResource;
import software.amazon.awssdk.services.cloudtrail.model.EventSelector;

class SelectorsTest {
  private static final String EC2 = "ec2.amazonaws.com";
  private static final String STORE = "arn:aws:s3:::state/clusters/";

  @ParameterizedTest
  @CsvSource({
    "All,       true,  true,  true",
    "ReadOnly,  true,  true,  false",
    "WriteOnly, true,  false, true",
    "All,       false, false, false"
  })
  void aBasicSelectorTakesTheManagementEventsThatItNames(
      String type, boolean management, boolean reads, boolean writes) {
    var selectors =
        basic(EventSelector.builder().readWriteType(type).includeManagementEvents(management));

    assertThat(selectors.logsManagement(true, EC2)).isEqualTo(reads);
    assertThat(selectors.logsManagement(false, EC2)).isEqualTo(writes);
    assertThat(selectors.logsObjects(true, STORE)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "AWS::S3::Object,       arn:aws:s3,                       true",
    "AWS::S3::Object,       arn:aws:s3:::,                    true",
    "AWS::S3::Object,       arn:aws:s3:::state/,              true",
    "AWS::S3::Object,       arn:aws:s3:::state/clusters/,     true",
    "AWS::S3::Object,       arn:aws:s3:::state/clusters/one/, false",
    "AWS::S3::Object,       arn:aws:s3:::state-2/,            false",
    "AWS::S3::Object,       arn:aws:s3:::sta,                 false",
    "AWS::Lambda::Function, arn:aws:s3,                       false"
  })
  void aBasicSelectorMustCoverTheWholeStore(String type, String value, boolean covered) {
    var resource = DataResource.builder().type(type).values(value).build();

    assertThat(basic(EventSelector.builder().dataResources(resource)).logsObjects(true, STORE))
        .isEqualTo(covered);
  }

  @ParameterizedTest
  @CsvSource({
    "eventCategory = Management,                                    true,  true",
    "eventCategory = Management; readOnly = false,                  false, true",
    "eventCategory = Management; readOnly = true,                   true,  false",
    "eventCategory = Management; eventSource != kms.amazonaws.com,  true,  true",
    "eventCategory = Management; eventSource != iam.amazonaws.com,  false, false",
    "eventCategory = Management; eventSource = ec2.amazonaws.com,   false, false",
    "eventCategory = Management; userIdentity.arn != someone,       false, false",
    "eventCategory = NetworkActivity,                               false, false"
  })
  void anAdvancedSelectorCountsOnlyIfNothingNarrowsIt(
      String fields, boolean reads, boolean writes) {
    assertThat(advanced(fields).logsManagement(true, EC2)).isEqualTo(reads);
    assertThat(advanced(fields).logsManagement(false, EC2)).isEqualTo(writes);
  }

  @ParameterizedTest
  @CsvSource({
    "readOnly = true,                                   true",
    "readOnly = false,                                  false",
    "resources.ARN ^ arn:aws:s3:::state/,               true",
    "resources.ARN ^ arn:aws:s3:::sta,                  true",
    "resources.ARN ^ arn:aws:s3:::state/clusters/one/,  false",
    "resources.ARN = arn:aws:s3:::state/clusters/,      false",
    "resources.ARN !^ arn:aws:s3:::logs/,               true",
    "resources.ARN !^ arn:aws:s3:::state/,              false",
    "resources.ARN !^ arn:aws:s3:::state/clusters/pki/, false",
    "resources.ARN != arn:aws:s3:::state/clusters/key,  false",
    "resources.ARN !$ .key,                             false",
    "resources.type = AWS::DynamoDB::Table,             false",
    "eventName = PutObject,                             false"
  })
  void anAdvancedSelectorMustCoverEveryReadOfTheStore(String field, boolean covered) {
    var selectors = advanced("eventCategory = Data; resources.type = AWS::S3::Object; " + field);

    assertThat(selectors.logsObjects(true, STORE)).isEqualTo(covered);
    assertThat(selectors.logsManagement(true, EC2)).isFalse();
  }

  @Test
  void bothKindsOfSelectorCanLeaveKmsOut() {
    for (Selectors selectors :
        List.of(
            basic(EventSelector.builder().excludeManagementEventSources(Selectors.KMS)),
            advanced("eventCategory = Management; eventSource != kms.amazonaws.com"))) {
      assertThat(selectors.logsManagement(true, EC2)).isTrue();
      assertThat(selectors.logsManagement(true, Selectors.KMS)).isFalse();
    }
  }

  private static Selectors basic(EventSelector.Builder selector) {
    return new Selectors(List.of(selector.build()), List.of());
  }

  private static Selectors advanced(String fields) {
    var parsed = Arrays.stream(fields.split("; ")).map(SelectorsTest::field).toList();
    return new Selectors(
        List.of(), List.of(AdvancedEventSelector.builder().fieldSelectors(parsed).build()));
  }

  private static AdvancedFieldSelector field(String text) {
    String[] words = text.split(" ", 3);
    var field = AdvancedFieldSelector.builder().field(words[0]);
    return (switch (words[1]) {
          case "=" -> field.equalsValue(words[2]);
          case "!=" -> field.notEquals(words[2]);
          case "^" -> field.startsWith(words[2]);
          case "!^" -> field.notStartsWith(words[2]);
          case "!$" -> field.notEndsWith(words[2]);
          default -> throw new IllegalArgumentException(text);
        })
        .build();
  }
}
