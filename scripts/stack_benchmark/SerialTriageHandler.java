package io.iamend.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Triage without {@link ParallelStart}, so that the start-up benchmark can show what that gains. */
public final class SerialTriageHandler implements RequestStreamHandler {
  private final TriageHandler triage = new TriageHandler(Wiring.fromEnvironment());

  @Override
  public void handleRequest(InputStream input, OutputStream output, Context context)
      throws IOException {
    triage.handleRequest(input, output, context);
  }
}
