findings:
  - verdict: blocked
    reason: condition-failed
    diagnoses: [outdated-policy, failed-condition]
    patch: null
incidents:
  - diagnosis: outdated-policy
    verdict: approval
    deniedOnly: null
    unblockCommand: ...CreateLoadBalancerListeners...aws:ResourceTag/KubernetesCluster...
