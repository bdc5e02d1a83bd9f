package io.iamend.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.config.PrincipalEntry.SourceFile;
import io.iamend.http.Reply;
import io.iamend.http.Secret;
import io.iamend.http.ServiceException;
import io.iamend.http.ServiceException.Kind;
import io.iamend.http.WebClient;
import io.iamend.text.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls to GitHub's REST API that a pull request on one file takes. */
record Repository(WebClient client, Secret token, SourceFile source) {
  private static final int CONFLICT = 409;
  private static final int UNPROCESSABLE = 422;

  /** The file at one commit; {@code sha} is its blob's, which an update must quote. */
  record Contents(String sha, String base64) {
    byte[] bytes() {
      return Base64.getMimeDecoder().decode(base64);
    }
  }

  record PullRequest(long number, String address, boolean open) {}

  /** Where a branch left its base, and the files that it has changed since. */
  record Comparison(String mergeBase, List<String> files) {}

  /** GitHub signals both of its rate limits with 403 or 429, and 403 has other causes too. */
  static Optional<Duration> rateLimit(Reply reply, InstantSource clock) {
    if (reply.status() != 403 && reply.status() != 429) {
      return Optional.empty();
    }
    boolean spent = reply.number("x-ratelimit-remaining").orElse(1L) == 0;
    boolean said = reply.status() == 429 || reply.body().contains("rate limit");
    return reply
        .number("retry-after")
        .map(Duration::ofSeconds)
        .or(
            () ->
                reply
                    .number("x-ratelimit-reset")
                    .filter(reset -> spent)
                    .map(reset -> Duration.between(clock.instant(), Instant.ofEpochSecond(reset))))
        .or(() -> said ? Optional.of(Duration.ofMinutes(1)) : Optional.empty());
  }

  /** The branch's newest pull request, whether it is open, closed or merged. */
  Optional<PullRequest> pullRequestFrom(String branch) {
    String owner = source.repository().split("/", 2)[0];
    return get("/pulls?state=all&head=" + encode(owner + ":" + branch), "list pull requests")
        .valueStream()
        .filter(pull -> pull.at("/head/ref").asText().equals(branch))
        .map(
            pull ->
                new PullRequest(
                    pull.path("number").asLong(),
                    required(pull, "/html_url"),
                    pull.path("state").asText().equals("open")))
        .findFirst();
  }

  String baseBranch() {
    String branch = source.branch();
    return branch != null ? branch : required(get("", "read the repository"), "/default_branch");
  }

  String tipOf(String branch) {
    return required(
        get("/git/ref/heads/" + encode(branch), "read branch " + branch), "/object/sha");
  }

  Contents contentsAt(String commit) {
    JsonNode file = get(contentsPath() + "?ref=" + encode(commit), "read " + source.path());
    // For a link, GitHub answers with the file that it points to.
    if (!file.path("type").asText().equals("file")
        || !file.path("path").asText().equals(source.path())) {
      throw new ServiceException(
          Kind.PERMANENT, describe() + " is a directory or a link, and not a file");
    }
    if (!file.path("encoding").asText().equals("base64")) {
      throw new ServiceException(
          Kind.PERMANENT, describe() + " is larger than the 1 MB that GitHub returns");
    }
    return new Contents(required(file, "/sha"), file.path("content").asText());
  }

  /** False where GitHub refuses the name, as it does when the branch exists. */
  boolean createBranch(String branch, String commit) {
    Reply reply =
        send(
            "POST",
            "/git/refs",
            Json.object().put("ref", "refs/heads/" + branch).put("sha", commit));
    if (reply.status() == UNPROCESSABLE && reply.body().contains("already exists")) {
      return false;
    }
    checked(reply, "create branch " + branch);
    return true;
  }

  Comparison compare(String base, String head) {
    JsonNode result = get("/compare/" + base + "..." + head, "compare the branch with its base");
    return new Comparison(
        required(result, "/merge_base_commit/sha"),
        result.path("files").valueStream().map(file -> file.path("filename").asText()).toList());
  }

  void commit(String branch, Contents replaced, byte[] contents, String message) {
    JsonNode body =
        Json.object()
            .put("branch", branch)
            .put("sha", replaced.sha())
            .put("message", message)
            .put("content", Base64.getEncoder().encodeToString(contents));
    checked(send("PUT", contentsPath(), body), "commit to " + branch);
  }

  String openPullRequest(String branch, String base, String title, String text) {
    JsonNode body =
        Json.object().put("head", branch).put("base", base).put("title", title).put("body", text);
    Reply reply = send("POST", "/pulls", body);
    Optional<String> raced =
        reply.status() == UNPROCESSABLE
            ? pullRequestFrom(branch).map(PullRequest::address)
            : Optional.empty();
    return raced.orElseGet(() -> required(checked(reply, "open the pull request"), "/html_url"));
  }

  void setDescription(PullRequest pull, String title, String text) {
    JsonNode body = Json.object().put("title", title).put("body", text);
    checked(send("PATCH", "/pulls/" + pull.number(), body), "update the pull request");
  }

  void close(PullRequest pull) {
    JsonNode body = Json.object().put("state", "closed");
    checked(send("PATCH", "/pulls/" + pull.number(), body), "close the pull request");
  }

  /** The text of the pull request's first hundred comments. */
  List<String> comments(PullRequest pull) {
    return get(commentsPath(pull) + "?per_page=100", "read the pull request's comments")
        .valueStream()
        .map(comment -> comment.path("body").asText())
        .toList();
  }

  void comment(PullRequest pull, String text) {
    checked(send("POST", commentsPath(pull), Json.object().put("body", text)), "comment");
  }

  private static String commentsPath(PullRequest pull) {
    return "/issues/" + pull.number() + "/comments";
  }

  String describe() {
    return source.path() + " in " + source.repository();
  }

  private String contentsPath() {
    return "/contents/" + encode(source.path());
  }

  private JsonNode get(String path, String purpose) {
    return checked(send("GET", path, null), purpose);
  }

  private Reply send(String method, String path, @Nullable JsonNode body) {
    String api = source.apiUrl().replaceFirst("/+$", "");
    URI uri = WebClient.address("apiUrl", api + "/repos/" + encode(source.repository()) + path);
    Map<String, String> headers =
        Map.of(
            "Authorization", "Bearer " + token.reveal(),
            "Accept", "application/vnd.github+json",
            "X-GitHub-Api-Version", "2022-11-28");
    return client.send(method, uri, headers, body);
  }

  private JsonNode checked(Reply reply, String purpose) {
    if (reply.succeeded()) {
      return reply.json();
    }
    String advice =
        switch (reply.status()) {
          case 301, 302, 307, 308 ->
              "; the token does not follow a redirect, so put the new name in the configuration";
          case 401 ->
              "; the token has expired or was revoked, so store a new one in the GitHub secret";
          case 403 -> "; the token needs write access to Contents and Pull requests";
          case 404 -> "; check the name, and that the token can see the repository";
          default ->
              reply.body().contains("signature")
                  ? "; iamend's commits are unsigned, so exempt the iamend/* branches from that rule"
                  : "";
        };
    String said = reply.json().path("message").asText().replace(token.reveal(), token.toString());
    // This conflict means that the file changed between the read and the commit.
    boolean raced = reply.status() == CONFLICT && said.contains("does not match");
    throw new ServiceException(
        raced ? Kind.TEMPORARY : Kind.ofStatus(reply.status()),
        "%s: GitHub would not %s (HTTP %d %.200s)%s"
            .formatted(source.repository(), purpose, reply.status(), said, advice));
  }

  private static String required(JsonNode node, String pointer) {
    String value = node.at(pointer).asText();
    if (value.isEmpty()) {
      throw new ServiceException(
          Kind.PERMANENT, "GitHub's answer has no " + pointer + "; check apiUrl");
    }
    return value;
  }

  private static String encode(String path) {
    return URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/");
  }
}
