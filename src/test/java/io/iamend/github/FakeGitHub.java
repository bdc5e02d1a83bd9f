package io.iamend.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iamend.http.LoopbackService;
import io.iamend.text.Json;
import io.iamend.text.Sha256;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One repository behind GitHub Enterprise's address, with the REST API's documented refusals. */
public final class FakeGitHub extends LoopbackService {
  public static final String TOKEN = "github_pat_loopback";
  public static final String REPOSITORY = "example/clusters";
  public static final String DEFAULT_BRANCH = "trunk";
  private static final String ROOT = "/api/v3/repos/" + REPOSITORY;

  private record Commit(String sha, Commit parent, Map<String, String> files) {
    Stream<Commit> history() {
      return Stream.iterate(this, Objects::nonNull, Commit::parent);
    }
  }

  private final Map<String, Commit> commits = new HashMap<>();
  private final Map<String, Commit> branches = new HashMap<>();
  private final List<ObjectNode> pulls = new ArrayList<>();

  public String apiUrl() {
    return origin() + "/api/v3";
  }

  /** A new branch starts from the default one. */
  public synchronized void push(String branch, String path, String text) {
    Commit parent = branches.getOrDefault(branch, branches.get(DEFAULT_BRANCH));
    Map<String, String> files = new HashMap<>(parent == null ? Map.of() : parent.files());
    files.put(path, text);
    var commit = new Commit(Sha256.hex("commit " + commits.size()).substring(0, 40), parent, files);
    commits.put(commit.sha(), commit);
    branches.put(branch, commit);
  }

  public synchronized String file(String branch, String path) {
    return branches.get(branch).files().get(path);
  }

  public synchronized long commitsOn(String branch) {
    return branches.get(branch).history().count();
  }

  public synchronized List<ObjectNode> pulls() {
    return List.copyOf(pulls);
  }

  public synchronized void closeAndDeleteBranch(ObjectNode pull) {
    branches.remove(pull.put("state", "closed").at("/head/ref").asText());
  }

  @Override
  protected Response answer(Request request) {
    if (request.headers().getFirst("User-Agent") == null) {
      return error(403, "Please make sure your request has a User-Agent header");
    }
    if (!("Bearer " + TOKEN).equals(request.headers().getFirst("Authorization"))) {
      return error(401, "Bad credentials");
    }
    if (!request.path().startsWith(ROOT)) {
      return error(404, "Not Found");
    }
    String[] route = (request.path().substring(ROOT.length()) + "/").split("/", 3);
    String rest = route.length < 3 ? "" : route[2].replaceFirst("/$", "");
    Map<String, String> query =
        Arrays.stream(Objects.toString(request.uri().getQuery(), "=").split("&"))
            .map(pair -> pair.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    return switch (request.method() + " " + route[1]) {
      case "GET " -> Response.of(200, Json.object().put("default_branch", DEFAULT_BRANCH));
      case "GET git" -> readRef(rest.replaceFirst("^ref/heads/", ""));
      case "POST git" -> createRef(request.json());
      case "GET contents" -> read(rest, commits.get(query.get("ref")));
      case "PUT contents" -> write(rest, request.json());
      case "GET compare" -> compare(rest.split("\\.\\.\\."));
      case "GET pulls" -> list(query);
      case "POST pulls" -> open(request.json());
      case "PATCH pulls" -> Response.of(200, pull(rest).setAll((ObjectNode) request.json()));
      case "GET issues" -> Response.of(200, pull(rest).withArrayProperty("comments"));
      case "POST issues" ->
          Response.of(201, pull(rest).withArrayProperty("comments").add(request.json()));
      default -> error(404, "Not Found");
    };
  }

  private ObjectNode pull(String path) {
    return pulls.get(Integer.parseInt(path.replaceFirst("/.*", "")) - 1);
  }

  private Response readRef(String branch) {
    if (commits.isEmpty()) {
      return error(409, "Git Repository is empty.");
    }
    return branches.containsKey(branch)
        ? Response.of(200, Json.object().set("object", sha(branches.get(branch))))
        : error(404, "Not Found");
  }

  private Response createRef(JsonNode body) {
    String ref = body.path("ref").asText();
    Commit commit = commits.get(body.path("sha").asText());
    if (!ref.matches("refs/heads/[\\w/-]+") || commit == null) {
      return error(422, "Reference update failed");
    }
    return branches.putIfAbsent(ref.substring("refs/heads/".length()), commit) == null
        ? Response.of(201, Json.object().put("ref", ref))
        : error(422, "Reference already exists");
  }

  private static Response read(String path, Commit commit) {
    String text = commit == null ? null : commit.files().get(path);
    if (text == null) {
      return error(404, "Not Found");
    }
    boolean large = text.length() > 1 << 20;
    String wrapped =
        Base64.getMimeEncoder(60, new byte[] {'\n'}).encodeToString(text.getBytes(UTF_8));
    return Response.of(
        200,
        Json.object()
            .put("type", "file")
            .put("path", path)
            .put("sha", Sha256.hex(text))
            .put("encoding", large ? "none" : "base64")
            .put("content", large ? "" : wrapped));
  }

  private Response write(String path, JsonNode body) {
    String branch = body.path("branch").asText(DEFAULT_BRANCH);
    if (!branches.containsKey(branch)) {
      return error(404, "Branch not found");
    }
    if (!body.has("sha") || !body.has("message")) {
      return error(422, "Invalid request.");
    }
    if (!body.path("sha").asText().equals(Sha256.hex(file(branch, path)))) {
      return error(409, path + " does not match " + body.path("sha").asText());
    }
    push(
        branch, path, new String(Base64.getDecoder().decode(body.path("content").asText()), UTF_8));
    return Response.of(200, Json.object().set("commit", sha(branches.get(branch))));
  }

  private Response compare(String[] range) {
    List<Commit> base = commits.get(range[0]).history().toList();
    Commit head = commits.get(range[1]);
    Commit fork = head.history().filter(base::contains).findFirst().orElseThrow();
    ObjectNode result = Json.object().set("merge_base_commit", sha(fork));
    ArrayNode files = result.putArray("files");
    head.files().entrySet().stream()
        .filter(file -> !file.getValue().equals(fork.files().get(file.getKey())))
        .forEach(file -> files.addObject().put("filename", file.getKey()));
    return Response.of(200, result);
  }

  private Response list(Map<String, String> query) {
    String state = query.getOrDefault("state", "open");
    return Response.of(
        200,
        Json.array()
            .addAll(
                pulls.stream()
                    .filter(pull -> state.equals("all") || pull.get("state").asText().equals(state))
                    .filter(
                        pull ->
                            ("example:" + pull.at("/head/ref").asText()).equals(query.get("head")))
                    .toList()));
  }

  private Response open(JsonNode body) {
    String head = body.path("head").asText();
    Commit base = branches.get(body.path("base").asText());
    boolean alreadyOpen = !list(Map.of("head", "example:" + head)).body().equals("[]");
    if (alreadyOpen
        || base == null
        || !branches.containsKey(head)
        || base.history().anyMatch(branches.get(head)::equals)
        || body.path("title").asText().length() > 256
        || body.path("body").asText().length() > 65_536) {
      return error(422, "Validation Failed");
    }
    ObjectNode pull = body.deepCopy();
    pull.put("state", "open").put("html_url", origin() + "/pull/" + (pulls.size() + 1));
    pull.put("number", pulls.size() + 1).putObject("head").put("ref", head);
    pulls.add(pull);
    return Response.of(201, pull);
  }

  private static ObjectNode sha(Commit commit) {
    return Json.object().put("sha", commit.sha());
  }

  private static Response error(int status, String message) {
    return Response.of(status, Json.object().put("message", message));
  }
}
