findings:
  - notes: ["The declared release, 1.24.5, cannot be right..."]
