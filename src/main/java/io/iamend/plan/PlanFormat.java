package io.iamend.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.iamend.policy.PolicyJson;
import io.iamend.policy.Terraform;
import io.iamend.report.HtmlPage;
import io.iamend.report.MarkdownPage;
import io.iamend.text.Coded;
import io.iamend.text.InputException;
import io.iamend.text.Json;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The ways to print a plan. */
public enum PlanFormat implements Coded {
  JSON,
  CLOUDFORMATION,
  TERRAFORM,
  MARKDOWN,
  HTML;

  /** Whether the output holds the plan's remarks as well as its policies. */
  public boolean isReport() {
    return this == MARKDOWN || this == HTML;
  }

  public String render(Plan plan) {
    return switch (this) {
      case JSON -> json(plan);
      case CLOUDFORMATION -> cloudFormation(plan);
      case TERRAFORM -> terraform(plan);
      case MARKDOWN -> PolicyReport.write(plan, new MarkdownPage());
      case HTML -> PolicyReport.write(plan, new HtmlPage(PolicyReport.COLUMN_WIDTHS));
    };
  }

  private static String json(Plan plan) {
    ObjectNode root = Json.object();
    ArrayNode policies = root.putArray("policies");
    plan.policies().forEach(policy -> policies.add(PolicyJson.write(policy)));
    return Json.pretty(root) + "\n";
  }

  private static String cloudFormation(Plan plan) {
    if (plan.policies().isEmpty()) {
      throw new InputException("no permission is needed, and a template cannot be empty");
    }
    ObjectNode template =
        Json.object()
            .put("AWSTemplateFormatVersion", "2010-09-09")
            .put("Description", plan.title());
    ObjectNode resources = template.putObject("Resources");
    ObjectNode outputs = template.putObject("Outputs");
    for (int i = 0; i < plan.policies().size(); i++) {
      String id = "Policy" + (i + 1);
      ObjectNode properties =
          resources.putObject(id).put("Type", "AWS::IAM::ManagedPolicy").putObject("Properties");
      properties.put("ManagedPolicyName", plan.policyNames().get(i));
      if (!plan.path().equals(Plan.ROOT_PATH)) {
        properties.put("Path", plan.path());
      }
      properties.set("PolicyDocument", PolicyJson.write(plan.policies().get(i)));
      outputs.putObject(id + "Arn").putObject("Value").put("Ref", id);
    }
    try {
      // Every value stays quoted, or YAML would read a version as a date and "true" as a flag.
      return YAMLMapper.builder()
          .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
          .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
          .build()
          .writeValueAsString(template);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String terraform(Plan plan) {
    List<String> blocks = new ArrayList<>();
    for (int i = 0; i < plan.policies().size(); i++) {
      String name = plan.policyNames().get(i);
      blocks.add(
          """
          resource "aws_iam_policy" "%s" {
            name = "%s"%s

            policy = %s
          }
          """
              .formatted(
                  name.replaceAll("\\W", "_").replaceFirst("^(?=\\d)", "_"),
                  name,
                  plan.path().equals(Plan.ROOT_PATH) ? "" : "\n  path = \"" + plan.path() + "\"",
                  Terraform.jsonencode(plan.policies().get(i))));
    }
    return String.join("\n", blocks);
  }
}
