# The sandbox's configuration, unless --config names another.
version: 1

principals:
  - match: arn:aws:iam::123456789012:role/nodes.demo.example.com
    release: 1.8.0-beta.1
    features: [kube-router]
    stateStore: s3://demo-state-store

scopes:
  - name: demo-cluster
    principals: ["arn:aws:iam::123456789012:role/*.demo.example.com"]
    actions: ["*"]
    mode: approval

approvers:
  - name: sandbox
    iam: ["arn:aws:iam::123456789012:user/sandbox"]
