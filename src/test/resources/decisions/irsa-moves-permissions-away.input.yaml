# With service-account roles, the control plane loses the add-ons' permissions.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/masters.shop.example.com
      release: 1.34.3
      features: [irsa]
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/masters.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: elasticloadbalancing:ModifyTargetGroup because no identity-based policy allows the elasticloadbalancing:ModifyTargetGroup action
