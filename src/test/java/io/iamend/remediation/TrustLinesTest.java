package io.iamend.remediation;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The lines that a change to the code must not cross. IAM holds the same lines at run time. */
class TrustLinesTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.iamend");

  @Test
  void onlyTheWriterPutsOrDeletesAPolicy() {
    assertThat(
            callersOf(
                access ->
                    access.getTargetOwner().isAssignableTo(Grants.class)
                        && Set.of("put", "delete").contains(access.getName())))
        .containsExactly("PolicyWriter");
    assertThat(callersOf(access -> constructs(access, PolicyWriter.class)))
        .containsExactly("Writer");
  }

  @Test
  void onlyTheWritersAdapterChangesIamThroughTheSdk() {
    assertThat(
            callersOf(
                access ->
                    access
                            .getTargetOwner()
                            .getName()
                            .equals("software.amazon.awssdk.services.iam.IamClient")
                        && !access
                            .getName()
                            .matches("(get|list|generate|simulate)[A-Z].*|builder|close")))
        .containsExactly("AccountIam");
  }

  /** Priming rehearses a write before the snapshot, against a stand-in for AWS. */
  @Test
  void onlyTheWritersFunctionMakesAWriter() {
    assertThat(callersOf(access -> constructs(access, Writer.class)))
        .containsExactlyInAnyOrder("WriterHandler", "Priming");
  }

  @Test
  void onlyTheAuthorizerPermitsAWrite() {
    assertThat(callersOf(access -> constructs(access, GrantAuthorizer.Permit.class)))
        .containsExactly("GrantAuthorizer");
  }

  @Test
  void onlyTheApprovalCommandRecordsAnApproval() {
    assertThat(
            callersOf(
                access ->
                    access.getTargetOwner().isEquivalentTo(Case.class)
                        && access.getName().equals("approve")))
        .containsExactly("ApprovalCommand");
  }

  @Test
  void intakeCannotReachTheLedger() {
    noClasses()
        .that(belongToAnyOf(Intake.class))
        .should()
        .transitivelyDependOnClassesThat(
            belongToAnyOf(
                Ledger.class,
                Case.class,
                Cases.class,
                CaseIndex.class,
                IncidentRecord.class,
                Holds.class,
                Pause.class,
                Budget.class,
                Grants.class))
        .check(SOURCE);
  }

  private static boolean constructs(JavaAccess<?> access, Class<?> type) {
    return access.getTargetOwner().isEquivalentTo(type) && access.getName().equals("<init>");
  }

  /** The simple names of the top-level classes that make such a call. */
  private static Set<String> callersOf(Predicate<JavaAccess<?>> call) {
    return SOURCE.stream()
        .filter(one -> one.getAccessesFromSelf().stream().anyMatch(call))
        .map(JavaClass::getName)
        .map(name -> name.replaceAll(".*\\.|\\$.*", ""))
        .collect(Collectors.toSet());
  }
}
