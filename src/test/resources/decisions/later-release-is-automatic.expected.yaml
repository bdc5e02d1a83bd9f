findings:
  - verdict: auto
    diagnoses: [missing-permission]
    notes: []
    upstream: {since: 2.7.0}
incidents:
  - diagnosis: missing-permission
    summary: deployer was denied ...SetSecurityGroups, which upstream grants from CAPA v2.7.0 on, and it runs 2.6.1.
    patch:
      Statement:
        - {Action: ["elasticloadbalancing:SetSecurityGroups"], Resource: ["*"]}
