# The sandbox's configuration, unless --config names another.
version: 1

principals:
  - match: arn:aws:iam::123456789012:role/nodes.demo.example.com
    release: 1.8.0-beta.1
    features: [kube-router]
    stateStore: s3://demo-state-store
  - match: arn:aws:iam::123456789012:role/masters.upgraded.demo.example.com
    release: 1.34.3
    stateStore: s3://demo-state-store
    dnsZone: Z0123456789ABCDEF
    region: us-east-1

scopes:
  - name: demo-cluster
    principals: ["arn:aws:iam::123456789012:role/*.demo.example.com"]
    actions: ["*"]
    mode: approval

approvers:
  - name: sandbox
    iam: ["arn:aws:iam::123456789012:user/sandbox"]
