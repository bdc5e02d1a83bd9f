findings:
  - action: autoscaling:DescribeScalingActivities
    profile: addon/cluster-autoscaler
    verdict: suggest
    reason: inferred
  - action: autoscaling:DescribeAutoScalingGroups
    profile: eks/node
    verdict: unexpected
    diagnoses: [wrong-identity, missing-permission]
