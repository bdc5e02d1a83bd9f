# Roles under .auto. are patched at once. Those under .open. declare no state store, so that their
# patches borrow one from the event.
version: 1

principals:
  - match: arn:aws:iam::123456789012:role/*.auto.example.com
    stateStore: s3://example-state-store

scopes:
  - name: reads
    principals: ["arn:aws:iam::123456789012:role/*.auto.example.com"]
    actions: ["ec2:Describe*"]
    mode: auto
