incidents:
  - diagnosis: outdated-policy
    summary: ...which the policy of kops 1.34.3 has, so its own is probably out of date.
    patch: {Statement: [{Action: ["ec2:DescribeVpcs"]}]}
    notes: ["More may be missing...--policy..."]
