package io.iamend.aws;

import io.iamend.remediation.WorkQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** A queue whose messages are bare subjects, such as a finding's id. */
public final class SqsWorkQueue implements WorkQueue {
  private static final int LARGEST_BATCH = 10;

  private final SqsClient client;
  private final String url;

  public SqsWorkQueue(SqsClient client, String url) {
    this.client = client;
    this.url = url;
  }

  @Override
  public void send(Collection<String> subjects) {
    for (List<String> batch : Batches.of(subjects, LARGEST_BATCH)) {
      List<SendMessageBatchRequestEntry> entries = new ArrayList<>();
      for (String subject : batch) {
        String id = String.valueOf(entries.size());
        entries.add(SendMessageBatchRequestEntry.builder().id(id).messageBody(subject).build());
      }
      var failed = client.sendMessageBatch(r -> r.queueUrl(url).entries(entries)).failed();
      if (!failed.isEmpty()) {
        throw new IllegalStateException("SQS did not take a message: " + failed.get(0).code());
      }
    }
  }
}
