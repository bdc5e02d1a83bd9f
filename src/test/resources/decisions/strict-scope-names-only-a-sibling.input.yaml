# The strict scope names an action that joins the patch, and not the denied one.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/nodes.shop.example.com
      features: [container-registry]
  scopes:
    - {name: images, principals: ["*"], actions: ["ecr:Batch*"], mode: approval, approvals: 2}
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
  approvers:
    - {name: security, slack: [U0SECURITY]}
    - {name: platform, slack: [U0PLATFORM]}
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/nodes.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: ecr:GetAuthorizationToken because no identity-based policy allows the ecr:GetAuthorizationToken action
