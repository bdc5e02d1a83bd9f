findings:
  - {verdict: approval, scope: strict}
