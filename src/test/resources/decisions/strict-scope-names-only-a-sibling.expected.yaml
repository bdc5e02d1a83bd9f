findings:
  - {verdict: approval, reason: scope-requires-approval, scope: images}
