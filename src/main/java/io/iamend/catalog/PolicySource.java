package io.iamend.catalog;

import io.iamend.text.Internal;

/**
 * Where an add-on publishes one of its policies at one release.
 *
 * @param policy the policy's name, which is also its feature's
 * @param downloadable whether the address gives the policy document alone, and not a page or a
 *     CloudFormation template that holds it
 */
@Internal
public record PolicySource(String policy, String url, boolean downloadable) {}
