package io.iamend.catalog;

import io.iamend.text.InputException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Values for a catalog statement's variables, each checked as a literal. */
public record Bindings(Map<Variable, String> values) {
  public static final Bindings NONE = new Bindings(Map.of());

  public Bindings {
    values = Map.copyOf(values);
    values.forEach(
        (variable, value) -> {
          if (!variable.accepts(value)) {
            throw new InputException(
                "\"" + value + "\" is not a valid " + variable.code().replace('-', ' '));
          }
        });
  }

  public Optional<String> get(Variable variable) {
    String value = values.get(variable);
    return Optional.ofNullable(
        value == null ? variable.derive(values.get(Variable.CLUSTER)) : value);
  }

  /** These bindings with one more; a null value changes nothing. */
  public Bindings with(Variable variable, @Nullable String value) {
    return value == null ? this : new Bindings(Map.of(variable, value)).orElse(this);
  }

  /** Binds the store and its bucket from {@code s3://bucket[/prefix]}. */
  public Bindings withStateStore(@Nullable String url) {
    if (url == null) {
      return this;
    }
    String store = url.replaceFirst("^s3://", "").replaceFirst("/$", "");
    if (!url.startsWith("s3://") || !Variable.STATE_STORE.accepts(store)) {
      throw new InputException(
          "\"" + url + "\" is not a state store; expected s3://BUCKET or s3://BUCKET/PREFIX");
    }
    return with(Variable.STATE_STORE, store).with(Variable.STATE_BUCKET, store.split("/", 2)[0]);
  }

  /** These bindings, with {@code fallback} filling the variables that they lack. */
  public Bindings orElse(Bindings fallback) {
    Map<Variable, String> merged = new EnumMap<>(Variable.class);
    merged.putAll(fallback.values);
    merged.putAll(values);
    return new Bindings(merged);
  }

  /** The template with its bound variables filled in; the others stay as placeholders. */
  public String fill(String template) {
    if (!template.contains("{{")) {
      return template;
    }
    String text = template;
    for (Variable variable : Variable.values()) {
      if (text.contains(variable.placeholder())) {
        text = text.replace(variable.placeholder(), get(variable).orElse(variable.placeholder()));
      }
    }
    return text;
  }
}
