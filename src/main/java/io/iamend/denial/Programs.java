package io.iamend.denial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.iamend.catalog.AddOn;
import io.iamend.text.Coded;
import io.iamend.text.Internal;
import io.iamend.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one table of programs, read from {@code programs.json}. The first entry that matches wins, so
 * programs that quote others' words come first. An add-on's name and user agent are the catalog's.
 */
@Internal
public final class Programs {
  /** A Deployment's pod has two suffixes, which Kubernetes writes without vowels. */
  private static final Pattern POD =
      Pattern.compile(
          "(?<![\\w-])([a-z0-9-]{1,63})-[b-df-hj-np-tv-z2-9]{8,10}-[b-df-hj-np-tv-z2-9]{5}\\b");

  private static final int POD_NAME_WITHIN = 120;
  private static final List<Program> ALL = load();

  private Programs() {}

  public static List<Program> all() {
    return ALL;
  }

  /** The program that runs under this profile, whether in a kops cluster or in any other. */
  public static Optional<Program> ofProfile(@Nullable String profile) {
    if (profile == null) {
      return Optional.empty();
    }
    return ALL.stream()
        .filter(one -> profile.equals(one.profile()) || profile.equals(one.kopsProfile()))
        .findFirst();
  }

  /**
   * The program that wrote a log entry, by its name, its source files, its kinds or its phrases.
   */
  public static Optional<Program> ofLog(String entry) {
    String text = entry.toLowerCase(Locale.ROOT);
    return ALL.stream()
        .filter(one -> one.logMarks().stream().anyMatch(mark -> has(text, mark)))
        .findFirst()
        .or(() -> ofPod(text));
  }

  /** Tools that follow several pods put the pod's name before each line. */
  private static Optional<Program> ofPod(String text) {
    Matcher pod = POD.matcher(text).region(0, Math.min(text.length(), POD_NAME_WITHIN));
    return pod.find() ? ofCaller(pod.group(1)) : Optional.empty();
  }

  /** The program that a role or its session is named for. */
  public static Optional<Program> ofCaller(String arn) {
    String text = arn.toLowerCase(Locale.ROOT);
    return ALL.stream()
        .filter(one -> one.callerNames().stream().anyMatch(text::contains))
        .findFirst();
  }

  private static boolean has(String text, String mark) {
    return mark.indexOf('&') < 0
        ? text.contains(mark)
        : Arrays.stream(mark.split(" & ", -1)).allMatch(text::contains);
  }

  private static List<Program> load() {
    List<Program> programs = new ArrayList<>();
    try (InputStream in = requireNonNull(Programs.class.getResourceAsStream("programs.json"))) {
      Json.parse(new String(in.readAllBytes(), UTF_8)).forEach(entry -> programs.add(read(entry)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (AddOn addOn : AddOn.all()) {
      if (addOn.signs().userAgent() != null
          && programs.stream().noneMatch(one -> addOn.profile().equals(one.profile()))) {
        programs.add(read(Json.object().put("profile", addOn.profile())));
      }
    }
    return List.copyOf(programs);
  }

  private static Program read(JsonNode entry) {
    String profile = Json.text(entry, "profile");
    AddOn addOn = profile == null ? null : AddOn.find(profile).orElse(null);
    Map<String, String> phrases = new HashMap<>();
    for (var phrase : entry.path("callPhrases").properties()) {
      phrases.put(phrase.getKey(), phrase.getValue().asText());
    }
    return new Program(
        profile,
        addOn == null ? Json.text(entry, "kopsProfile") : addOn.kopsProfile(),
        addOn == null ? entry.path("name").asText() : addOn.title(),
        Coded.parse(Program.RunsOn.class, "runsOn", entry.path("runsOn").asText("pod")),
        Json.strings(entry.path("logMarks")),
        Json.strings(entry.path("callerNames")),
        Json.strings(entry.path("firstCalls")),
        Json.strings(entry.path("laterCalls")),
        Json.strings(entry.path("taggedCalls")),
        Map.copyOf(phrases));
  }
}
