findings:
  - verdict: approval
    reason: overrides-limit
    notes: ["This patch lifts a limit ...only on arn:...:loadbalancer/net/api-*/*."]
incidents:
  - verdict: approval
    notes: ["This patch lifts a limit ..."]
