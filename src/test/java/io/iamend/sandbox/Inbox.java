package io.iamend.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.Json;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.Target;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;

/** A queue that a test reads, to see what the stack has sent. */
public record Inbox(SqsClient sqs, String url) {

  public static Inbox at(Sandbox sandbox, String url) {
    return new Inbox(sandbox.clients().build(SqsClient.builder()), url);
  }

  /** Receives the stack's SNS alerts from now on. */
  public static Inbox ofAlerts(Sandbox sandbox, String name) {
    Inbox inbox = create(sandbox, name);
    String topic = sandbox.template().output("TopicArn");
    sandbox
        .clients()
        .build(SnsClient.builder())
        .subscribe(r -> r.topicArn(topic).protocol("sqs").endpoint(arn(name)));
    return inbox;
  }

  /** Receives the stack's own EventBridge events from now on. */
  public static Inbox ofEvents(Sandbox sandbox, String name) {
    Inbox inbox = create(sandbox, name);
    EventBridgeClient bus = sandbox.clients().build(EventBridgeClient.builder());
    bus.putRule(r -> r.name(name).eventPattern("{\"source\": [\"iamend\"]}"));
    bus.putTargets(r -> r.rule(name).targets(Target.builder().id(name).arn(arn(name)).build()));
    return inbox;
  }

  /** Takes every message that is waiting. */
  public List<String> drain() {
    List<String> bodies = new ArrayList<>();
    List<Message> batch;
    do {
      batch = sqs.receiveMessage(r -> r.queueUrl(url).maxNumberOfMessages(10)).messages();
      for (Message message : batch) {
        bodies.add(message.body());
        sqs.deleteMessage(r -> r.queueUrl(url).receiptHandle(message.receiptHandle()));
      }
    } while (!batch.isEmpty());
    return bodies;
  }

  public List<JsonNode> drainJson() {
    return drain().stream().map(Json::parse).toList();
  }

  private static Inbox create(Sandbox sandbox, String name) {
    SqsClient sqs = sandbox.clients().build(SqsClient.builder());
    return new Inbox(sqs, sqs.createQueue(r -> r.queueName(name)).queueUrl());
  }

  private static String arn(String queue) {
    return "arn:aws:sqs:us-east-1:" + Sandbox.ACCOUNT + ":" + queue;
  }
}
