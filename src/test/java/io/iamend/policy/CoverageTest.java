package io.iamend.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoverageTest {
  private static final Statement NEEDED =
      Statement.allow(
          List.of("s3:GetObject"),
          List.of("arn:aws:s3:::b/k/*"),
          List.of(Condition.of("StringEquals", "k", "a")));
  private static final String ALL = "{'Effect':'Allow','Action':'*','Resource':'*'},";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "true  | {'Effect':'Allow','Action':'S3:get*','Resource':'arn:aws:s3:::b/*'}",
        "false | {'Effect':'Allow','Action':'s3:*','Resource':'arn:aws:s3:::b/k/one'}",
        "true  | {'Effect':'Allow','NotAction':'iam:*','Resource':'*'}",
        "false | {'Effect':'Allow','Action':'*','NotResource':'arn:aws:s3:::b/k/secret'}",
        "true  | {'Effect':'Allow','Action':'*','Resource':'*','Condition':{'StringEquals':{'k':['a','b']}}}",
        "false | {'Effect':'Allow','Action':'*','Resource':'*','Condition':{'StringEquals':{'j':'a'}}}",
        "false | " + ALL + "{'Effect':'Deny','Action':'s3:*','Resource':'*/k/x'}",
        "true  | " + ALL + "{'Effect':'Deny','NotAction':'s3:*','Resource':'*'}"
      })
  void heldStatementsCoverANeedOnlyForEveryRequest(boolean covered, String held) {
    var statements = PolicyJson.parse("[" + held.replace('\'', '"') + "]").statements();

    assertThat(Coverage.covers(statements, NEEDED)).isEqualTo(covered);
  }
}
