findings:
  - {verdict: auto, diagnoses: [outdated-policy]}
incidents:
  - summary: ingress was denied ..., which upstream grants from ... on, and its policy is that of 2....
    notes: ["If it already runs ... or later, declare its `release`..."]
