package io.iamend.plan;

import io.iamend.catalog.Bindings;
import io.iamend.catalog.Profile;
import io.iamend.text.InputException;
import io.iamend.text.Sentences;
import io.iamend.text.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a kops cluster spec or an AWSIAMConfiguration says about one profile.
 *
 * @param switches features that it turns on or off; it leaves the others to upstream's defaults
 * @param everyValue the values of the settings that are lists, of which {@code bindings} has one
 * @param hasRole whether the tool creates a role for the profile at all
 */
record ToolSpec(
    Map<String, Boolean> switches,
    Bindings bindings,
    List<Bindings> everyValue,
    boolean hasRole,
    SpecAdditions additions,
    List<String> notices) {
  static final ToolSpec NONE =
      new ToolSpec(Map.of(), Bindings.NONE, List.of(), true, SpecAdditions.NONE, List.of());

  /** A file, read once, since it may be a pipe. */
  record Source(Path file, List<SpecNode> documents) {
    static Source read(Path file) {
      String text = TextFiles.read(file);
      try {
        return new Source(file, SpecNode.documents(text));
      } catch (InputException e) {
        String hint = text.contains("{{") ? "; if it is a template, render it first" : "";
        throw new InputException(e.getMessage() + hint, e).in(file.toString());
      }
    }

    /** {@code cluster} chooses among several in one file. */
    ToolSpec about(Profile profile, @Nullable String cluster) {
      try {
        return switch (profile.tool()) {
          case KOPS ->
              new KopsSpec(ofKind("Cluster", profile), ofKind("InstanceGroup"), cluster)
                  .about(profile);
          case CAPA -> CapaSpec.about(ofKind("AWSIAMConfiguration", profile), profile);
          case ADDON, EKS, CUSTOM ->
              throw new InputException(
                  "--from serves kops and CAPA profiles, not " + profile.name());
        };
      } catch (InputException e) {
        throw e.in(file.toString());
      }
    }

    private List<SpecNode> ofKind(String kind, Profile needer) {
      List<SpecNode> found = ofKind(kind);
      if (found.isEmpty()) {
        List<String> kinds =
            documents.stream().flatMap(one -> one.at("kind").text().stream()).distinct().toList();
        throw new InputException(
            "%s needs a document of kind %s; found %s"
                .formatted(needer.name(), kind, kinds.isEmpty() ? "none" : Sentences.list(kinds)));
      }
      return found;
    }

    private List<SpecNode> ofKind(String kind) {
      return documents.stream().filter(one -> one.at("kind").is(kind)).toList();
    }
  }

  Selection selectionFor(Profile profile) {
    return new Selection(null, switched(profile, true), switched(profile, false), bindings);
  }

  private List<String> switched(Profile profile, boolean on) {
    return profile.featureNames().stream()
        .filter(name -> Boolean.valueOf(on).equals(switches.get(name)))
        .toList();
  }
}
