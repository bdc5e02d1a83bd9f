package io.iamend.catalog;

/** A profile from the configuration has no upstream, so only the configuration can select it. */
final class CustomFacts implements ToolFacts {
  @Override
  public String title(String profile) {
    return profile;
  }
}
