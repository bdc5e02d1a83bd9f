# The configuration that ships with a deployment; docs/configuration.md describes every key.
# As it stands, iamend only suggests. `./iamend init` drafts the principals from your account.
version: 1

principals: []
#  - match: arn:aws:iam::111122223333:role/nodes.prod.example.com
#    release: 1.34.3
#    stateStore: s3://example-state-store

scopes: []
#  - name: prod-reads
#    principals: ["arn:aws:iam::111122223333:role/*.prod.example.com"]
#    actions: ["ec2:Describe*"]
#    mode: auto

approvers: []
#  - name: security-lead
#    iam: ["arn:aws:iam::111122223333:user/security-lead"]
#    slack: [U0123ABCD]
