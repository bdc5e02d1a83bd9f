findings:
  - action: iam:AttachRolePolicy
    verdict: unexpected
    diagnoses: [wrong-identity]
  - action: sts:AssumeRole
    verdict: unexpected
    diagnoses: [wrong-identity, missing-permission]
