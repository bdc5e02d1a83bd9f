package io.iamend.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.crac.Core;
import org.crac.Resource;
import org.jspecify.annotations.Nullable;

/** What the handlers share: JSON in and out, metrics after each call, and SnapStart priming. */
public abstract class JsonHandler implements RequestStreamHandler, Resource {
  // The template sends this daily, because Lambda drops the snapshot of a function that is idle.
  private static final Pattern KEEP_SNAPSHOT =
      Pattern.compile("\\s*\\{\\s*\"keepSnapshot\"\\s*:\\s*true\\s*}\\s*");

  private final Wiring wiring;
  private final Function<Wiring, Function<String, JsonNode>> assemble;
  private final Function<String, JsonNode> work;

  /** {@code assemble} makes the function that answers a payload. It must do no I/O itself. */
  JsonHandler(Wiring wiring, Function<Wiring, Function<String, JsonNode>> assemble) {
    this.wiring = wiring;
    this.assemble = assemble;
    this.work = assemble.apply(wiring);
    Core.getGlobalContext().register(this);
  }

  @Override
  public void handleRequest(InputStream input, OutputStream output, @Nullable Context context)
      throws IOException {
    wiring.startInvocation(context);
    try {
      String payload = new String(input.readAllBytes(), UTF_8);
      JsonNode answer =
          KEEP_SNAPSHOT.matcher(payload).matches() ? Json.object() : work.apply(payload);
      output.write(Json.compact(answer).getBytes(UTF_8));
    } finally {
      wiring.telemetry().flush();
    }
  }

  /** Payloads that take this handler down its usual paths, for {@link Priming}. */
  abstract List<String> rehearsals(Wiring offline);

  /** A few rounds load the classes. It takes dozens to have them compiled. */
  int primingRounds() {
    return 3;
  }

  @Override
  public void beforeCheckpoint(org.crac.Context<? extends Resource> context) {
    Priming.run(wiring, primingRounds(), assemble, this::rehearsals);
  }

  @Override
  public void afterRestore(org.crac.Context<? extends Resource> context) {
    // The snapshot holds no credentials, secrets or connections, so there is nothing to renew.
  }
}
