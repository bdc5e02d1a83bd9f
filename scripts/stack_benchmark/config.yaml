# Roles under .auto. are patched at once. Those under .open. declare no state store, so that their
# patches borrow one from the event. The benchmark fills in GITHUB_URL.
version: 1

principals:
  - match: arn:aws:iam::123456789012:role/*.auto.example.com
    stateStore: s3://example-state-store
  - match: arn:aws:iam::123456789012:role/masters.*.upgrade.example.com
    release: 1.34.3
    features: [aws-load-balancer-controller, cluster-autoscaler]
    stateStore: s3://example-state-store
    dnsZone: Z0123456789ABCDEF
    region: us-east-1
    source: {repository: example/clusters, path: cluster.yaml}
github: {apiUrl: GITHUB_URL}

scopes:
  - name: reads
    principals: ["arn:aws:iam::123456789012:role/*.auto.example.com"]
    actions: ["ec2:Describe*"]
    mode: auto
  - name: asked
    principals:
      - arn:aws:iam::123456789012:role/*.upgrade.example.com
      - arn:aws:iam::123456789012:role/*.history.example.com
    actions: ["*"]
    mode: approval
approvers:
  - name: sandbox
    iam: ["arn:aws:iam::123456789012:user/sandbox"]
