findings:
  - verdict: blocked
    reason: condition-failed
    diagnoses: [failed-condition]
    nextStep: ...describe-tags...create-tags...vol-0a1b2c3d...KubernetesCluster...shop.example.com...
