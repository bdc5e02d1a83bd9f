package io.iamend.doctor;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import software.amazon.awssdk.services.cloudtrail.model.AdvancedEventSelector;
import software.amazon.awssdk.services.cloudtrail.model.AdvancedFieldSelector;
import software.amazon.awssdk.services.cloudtrail.model.EventSelector;
import software.amazon.awssdk.services.cloudtrail.model.ReadWriteType;

/**
 * What one trail logs. A selector counts only if it takes every such event: one that is narrowed by
 * a name, a caller or anything unknown could leave out the denial that matters.
 */
record Selectors(List<EventSelector> basic, List<AdvancedEventSelector> advanced) {
  static final String KMS = "kms.amazonaws.com";

  /** No cluster calls the RDS Data API, so leaving it out loses nothing. */
  private static final Set<String> EXCLUDABLE = Set.of(KMS, "rdsdata.amazonaws.com");

  private static final String OBJECT = "AWS::S3::Object";

  /** Whether it logs the management reads, or writes, of the service with this event source. */
  boolean logsManagement(boolean reads, String source) {
    if (basic.isEmpty() && advanced.isEmpty()) {
      return true;
    }
    return basic.stream()
            .filter(one -> !Boolean.FALSE.equals(one.includeManagementEvents()))
            .filter(one -> !one.excludeManagementEventSources().contains(source))
            .anyMatch(one -> takes(one, reads))
        || anyAdvanced("Management", reads, field -> keepsSource(field, source));
  }

  /** Whether it logs the reads, or writes, of every object whose ARN starts with {@code folder}. */
  boolean logsObjects(boolean reads, String folder) {
    return basic.stream()
            .filter(one -> takes(one, reads))
            .flatMap(one -> one.dataResources().stream())
            .filter(resource -> OBJECT.equals(resource.type()))
            .flatMap(resource -> resource.values().stream())
            .filter(value -> value.contains("/") || value.matches("arn:[a-z-]+:s3(:::)?"))
            .anyMatch(folder::startsWith)
        || anyAdvanced("Data", reads, field -> keepsObjects(field, folder));
  }

  private static boolean takes(EventSelector selector, boolean reads) {
    return selector.readWriteType() != (reads ? ReadWriteType.WRITE_ONLY : ReadWriteType.READ_ONLY);
  }

  private boolean anyAdvanced(
      String category, boolean reads, Predicate<AdvancedFieldSelector> keeps) {
    Predicate<AdvancedFieldSelector> admits =
        field ->
            switch (field.field()) {
              case "eventCategory" -> field.equalsValue().contains(category);
              case "readOnly" -> field.equalsValue().contains(String.valueOf(reads));
              default -> keeps.test(field);
            };
    return advanced.stream().anyMatch(one -> one.fieldSelectors().stream().allMatch(admits));
  }

  private static boolean keepsSource(AdvancedFieldSelector field, String source) {
    return field.field().equals("eventSource")
        && !selects(field)
        && field.notStartsWith().isEmpty()
        && field.notEndsWith().isEmpty()
        && EXCLUDABLE.containsAll(field.notEquals())
        && !field.notEquals().contains(source);
  }

  private static boolean keepsObjects(AdvancedFieldSelector field, String folder) {
    return switch (field.field()) {
      case "resources.type" -> field.equalsValue().contains(OBJECT);
      case "resources.ARN" ->
          (!selects(field) || field.startsWith().stream().anyMatch(folder::startsWith))
              && field.notStartsWith().stream()
                  .noneMatch(start -> folder.startsWith(start) || start.startsWith(folder))
              && field.notEquals().stream().noneMatch(arn -> arn.startsWith(folder))
              && field.notEndsWith().isEmpty();
      default -> false;
    };
  }

  private static boolean selects(AdvancedFieldSelector field) {
    return !(field.equalsValue().isEmpty()
        && field.startsWith().isEmpty()
        && field.endsWith().isEmpty());
  }
}
