findings:
  - {verdict: blocked, reason: explicit-deny, diagnoses: [guardrail]}
incidents:
  - {diagnosis: guardrail, patch: null}
