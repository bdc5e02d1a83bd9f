findings:
  - verdict: approval
    reason: overrides-limit
    notes: ["This patch lifts a limit ...except on arn:...:loadbalancer/app/billing/*."]
incidents:
  - verdict: approval
    notes: ["This patch lifts a limit ..."]
