package io.iamend.sandbox;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives test classes one sandbox for the whole run, because starting one takes seconds. A test
 * keeps apart from the others by making principals of its own, whose names choose their scope.
 * After each test, the functions' calls are judged against their roles.
 */
public final class SharedSandbox implements ParameterResolver, AfterEachCallback {
  public static final String STATE_BUCKET = "example-state-store";

  public static final String CONFIGURATION =
      """
      version: 1
      principals:
        - match: arn:aws:iam::123456789012:role/nodes.*.example.com
          release: 1.8.0-beta.1
          features: [kube-router]
          stateStore: s3://example-state-store
        - match: arn:aws:iam::123456789012:role/*-capa-*
          profile: capa/controllers
        - match: arn:aws:iam::123456789012:user/*-capa-*
          profile: capa/controllers
        - match: arn:aws:iam::123456789012:role/masters.*.example.com
      scopes:
        - name: automatic
          principals:
            - arn:aws:iam::123456789012:role/auto-*
            - arn:aws:iam::123456789012:user/auto-*
            - arn:aws:iam::123456789012:role/*.auto.example.com
          actions: ["*"]
          mode: auto
        - name: one-person
          principals:
            - arn:aws:iam::123456789012:role/ask-*
            - arn:aws:iam::123456789012:user/ask-*
            - arn:aws:iam::123456789012:role/*.ask.example.com
          actions: ["*"]
          mode: approval
        - name: two-people
          principals: ["arn:aws:iam::123456789012:role/pair-*"]
          actions: ["*"]
          mode: approval
          approvals: 2
      approvers:
        - name: sandbox
          iam: ["arn:aws:iam::123456789012:user/sandbox"]
        - name: second
          iam: ["arn:aws:iam::123456789012:user/second-approver"]
        - name: denied-itself
          iam: ["arn:aws:iam::123456789012:user/ask-capa-self"]
      limits:
        autoGrantsPerHour: 1000
      """;

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Sandbox.class;
  }

  @Override
  public Sandbox resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return sandbox(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    sandbox(context).settle();
    sandbox(context).assertCallsWereAllowed();
  }

  private static Sandbox sandbox(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(Namespace.create(SharedSandbox.class))
        .getOrComputeIfAbsent(
            Sandbox.class,
            key -> Sandbox.builder().configuration(CONFIGURATION).start(),
            Sandbox.class);
  }
}
