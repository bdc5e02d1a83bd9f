findings:
  - verdict: approval
    reason: evidence-disagrees
    notes: ["...capa/node, not capa/controllers."]
