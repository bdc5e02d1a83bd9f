package io.iamend.denial;

import io.iamend.text.Coded;

/** What a denial itself states as its reason. */
public enum Cause implements Coded {
  MISSING_ALLOW,
  EXPLICIT_DENY,
  SCP,
  RCP,
  BOUNDARY,
  SESSION_POLICY,
  VPC_ENDPOINT_POLICY,
  RESOURCE_POLICY,
  TRUST_POLICY,
  CREDENTIALS,
  UNSTATED
}
