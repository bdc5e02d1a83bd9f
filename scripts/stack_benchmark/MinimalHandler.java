import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/**
 * The start-up benchmark's baseline: the calls that triage makes for a new finding, and nothing
 * else. It reads the event with the SDK's own parser, and has no configuration or catalog.
 */
public final class MinimalHandler implements RequestStreamHandler {
  private final String table = System.getenv("IAMEND_FINDINGS_TABLE");
  private final String queue = System.getenv("IAMEND_WRITER_QUEUE");
  private final SdkHttpClient http = UrlConnectionHttpClient.create();
  private final IamClient iam = IamClient.builder().httpClient(http).build();
  private final DynamoDbClient dynamo = DynamoDbClient.builder().httpClient(http).build();
  private final SqsClient sqs = SqsClient.builder().httpClient(http).build();

  @Override
  public void handleRequest(InputStream input, OutputStream output, Context context)
      throws IOException {
    JsonNode records = JsonNode.parser().parse(input).field("Records").orElseThrow();
    String body = records.asArray().get(0).field("body").orElseThrow().text();
    JsonNode node = JsonNode.parser().parse(body);
    for (String name : List.of("detail", "userIdentity", "sessionContext", "sessionIssuer")) {
      node = node.field(name).orElseThrow();
    }
    String role = node.field("userName").orElseThrow().text();

    iam.getRole(r -> r.roleName(role));
    for (String policy : iam.listRolePolicies(r -> r.roleName(role)).policyNames()) {
      iam.getRolePolicy(r -> r.roleName(role).policyName(policy));
    }
    iam.listAttachedRolePolicies(r -> r.roleName(role));

    var key = Map.of("pk", AttributeValue.fromS("minimal"), "sk", AttributeValue.fromS(role));
    var keys = KeysAndAttributes.builder().keys(List.of(key)).consistentRead(true).build();
    dynamo.batchGetItem(r -> r.requestItems(Map.of(table, keys)));
    var item = Map.of("pk", key.get("pk"), "sk", key.get("sk"), "body", AttributeValue.fromS(body));
    var put = Put.builder().tableName(table).item(item).build();
    dynamo.transactWriteItems(r -> r.transactItems(TransactWriteItem.builder().put(put).build()));

    var entry = SendMessageBatchRequestEntry.builder().id("0").messageBody("0".repeat(12)).build();
    sqs.sendMessageBatch(r -> r.queueUrl(queue).entries(entry));
    output.write("{\"batchItemFailures\":[]}".getBytes(UTF_8));
  }
}
