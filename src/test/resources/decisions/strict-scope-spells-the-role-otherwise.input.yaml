# The strict scope has another path and letter case than the role.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/controllers.cluster-api-provider-aws.sigs.k8s.io
      release: 2.6.1
  scopes:
    - name: strict
      principals: ["arn:aws:iam::111122223333:role/capa/Controllers.cluster-api-provider-aws.sigs.k8s.io"]
      actions: ["*"]
      mode: approval
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/controllers.cluster-api-provider-aws.sigs.k8s.io/i-0a1b2c3d4e5f60718 is not authorized to perform: elasticloadbalancing:SetSecurityGroups on resource: arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/billing/7 because no identity-based policy allows the elasticloadbalancing:SetSecurityGroups action
