findings:
  - {verdict: unexpected, reason: feature-not-enabled, patch: null}
