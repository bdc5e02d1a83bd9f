findings:
  - {diagnoses: [outdated-policy]}
  - {diagnoses: [outdated-policy]}
incidents:
  - diagnosis: outdated-policy
    verdict: approval
    summary: "masters.shop.example.com holds kops 1.26's policy..., and the cluster is on 1.34: ... permissions are missing, 2 denied so far."
    notes: []
    lastingFix: {kind: rerun-tool, text: "kops update cluster ..."}
