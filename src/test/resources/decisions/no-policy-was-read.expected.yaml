incidents:
  - diagnosis: outdated-policy
    summary: ...which kops 1.34.3 needs, so its policy is probably out of date.
    patch: {Statement: [{Action: ["ec2:DescribeVpcs"]}]}
    notes: ["More may be missing...--policy..."]
