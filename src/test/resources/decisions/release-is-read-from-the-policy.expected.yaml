findings:
  - verdict: suggest
    diagnoses: [missing-permission, outdated-policy]
    why: ...CAPA v2.7.0 is the earliest release...
