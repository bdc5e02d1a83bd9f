findings:
  - verdict: approval
    reason: evidence-disagrees
    notes: ["...a workload's own role, not kops/control-plane."]
