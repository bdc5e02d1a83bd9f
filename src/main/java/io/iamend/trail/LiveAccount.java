package io.iamend.trail;

import io.iamend.aws.AwsClients;
import io.iamend.aws.AwsErrors;
import io.iamend.aws.IamReader;
import io.iamend.aws.PodIdentities;
import io.iamend.denial.Caller;
import io.iamend.denial.Cause;
import io.iamend.denial.DecodedMessages;
import io.iamend.denial.Denial;
import io.iamend.denial.RequestEvaluations;
import io.iamend.policy.IamRecord;
import io.iamend.policy.PrincipalArn;
import io.iamend.text.InputException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;

/** What the caller's own account can add to a denial. It only reads, and is not thread-safe. */
public final class LiveAccount {
  /** Each takes a call, and a month's trail can hold a great many. */
  static final int MOST_DECODED = 500;

  private final IamReader iam;
  private final StsClient sts;
  private final PodIdentities podIdentities;
  private final IamToolbox toolbox;
  private final Consumer<String> warn;
  private final String account;
  private final Map<PrincipalArn, Optional<IamRecord>> records = new HashMap<>();
  private int decodesLeft = MOST_DECODED;
  private boolean warnedOfUndecodable;
  private int detailsLeft = MOST_DECODED;
  private boolean warnedOfDetails;

  /**
   * @throws InputException if there are no working credentials
   */
  public LiveAccount(AwsClients clients, Consumer<String> warn) {
    iam = new IamReader(clients.iam());
    sts = clients.build(StsClient.builder());
    podIdentities = new PodIdentities(clients, iam, InstantSource.system());
    toolbox = new IamToolbox(clients);
    this.warn = warn;
    try {
      account = sts.getCallerIdentity().account();
    } catch (SdkException e) {
      throw new InputException("--live: " + AwsErrors.describe(e), e);
    }
  }

  /**
   * The denial with its encoded message decoded, AWS's details of it, the faults behind a refused
   * Pod Identity call, and its role's true path.
   */
  public Denial enrich(Denial denial) {
    Denial decoded = withPodIdentityFaults(withAuthorizationDetails(decode(denial)));
    if (decoded.caller() instanceof Caller.Iam caller && !caller.pathKnown()) {
      return record(caller.arn())
          .map(
              record ->
                  decoded.withCaller(
                      new Caller.Iam(record.arn(), true, caller.uniqueId(), caller.credentials())))
          .orElse(decoded);
    }
    return decoded;
  }

  /** IAM's record, read once. Where it cannot be had, a warning says why. */
  public Optional<IamRecord> record(PrincipalArn principal) {
    Optional<IamRecord> record = records.computeIfAbsent(principal, this::fetch);
    record.ifPresent(found -> records.putIfAbsent(found.arn(), record));
    return record;
  }

  private Optional<IamRecord> fetch(PrincipalArn principal) {
    String cause = "the credentials are for account " + account;
    if (principal.account().equals(account)) {
      try {
        Optional<IamRecord> record = iam.read(principal).map(podIdentities::addTo);
        if (record.isPresent()) {
          return record;
        }
        cause = "it does not exist";
      } catch (SdkException e) {
        cause = AwsErrors.describe(e);
      } catch (InputException e) {
        cause = String.valueOf(e.getMessage());
      }
    }
    warn.accept("the policies of " + principal + " were not read: " + cause);
    return Optional.empty();
  }

  private Denial withPodIdentityFaults(Denial denial) {
    return isForeign(denial) ? denial : podIdentities.withFaults(denial);
  }

  /** Where this fails, the finding still has the command that asks for the details. */
  private Denial withAuthorizationDetails(Denial denial) {
    String id = denial.details().authorizationId();
    if (id == null || detailsLeft == 0) {
      return denial;
    }
    detailsLeft--;
    String region = denial.regionOfDetails();
    try {
      return RequestEvaluations.enrich(
          denial,
          toolbox.authorizationDetails(
              id, region == null ? toolbox.clients().region() : Region.of(region)));
    } catch (IOException | InputException e) {
      if (!warnedOfDetails) {
        warn.accept("the details of a denial were not read: " + e.getMessage());
      }
      warnedOfDetails = true;
      boolean onlyThisOne = e instanceof IamToolbox.Refused refused && refused.isAboutThisId();
      detailsLeft = onlyThisOne ? detailsLeft : 0;
      return denial;
    }
  }

  private boolean isForeign(Denial denial) {
    return denial.caller() instanceof Caller.Iam caller && !caller.arn().account().equals(account);
  }

  private Denial decode(Denial denial) {
    String blob = denial.encodedMessage();
    boolean saysEnough =
        denial.caller() instanceof Caller.Iam
            && denial.action() != null
            && denial.cause() != Cause.UNSTATED;
    if (blob == null || saysEnough || isForeign(denial) || decodesLeft == 0) {
      return denial;
    }
    if (--decodesLeft == 0) {
      warn.accept("only the first " + MOST_DECODED + " encoded messages are decoded");
    }
    try {
      return DecodedMessages.enrich(
          denial, sts.decodeAuthorizationMessage(r -> r.encodedMessage(blob)).decodedMessage());
    } catch (SdkException e) {
      // One blob can be cut or stale; any other failure would only repeat.
      boolean onlyThisOne =
          e instanceof AwsServiceException service
              && service.statusCode() == 400
              && !service.isThrottlingException();
      if (!onlyThisOne || !warnedOfUndecodable) {
        warn.accept("an encoded message was not decoded: " + AwsErrors.describe(e));
      }
      warnedOfUndecodable = true;
      decodesLeft = onlyThisOne ? decodesLeft : 0;
      return denial;
    }
  }
}
