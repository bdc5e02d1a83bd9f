findings:
  - verdict: approval
    reason: evidence-disagrees
    notes: ["...the cluster test.shop.example.com, not shop.example.com."]
incidents:
  - patch: {Statement: [{Action: ["ec2:DescribeInstances"]}]}
