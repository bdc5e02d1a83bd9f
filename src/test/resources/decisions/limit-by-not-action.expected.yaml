findings:
  - verdict: approval
    reason: overrides-limit
    notes: ["This patch lifts a limit ...NotAction leaves out elasticloadbalancing:Set*."]
incidents:
  - verdict: approval
    notes: ["This patch lifts a limit ..."]
