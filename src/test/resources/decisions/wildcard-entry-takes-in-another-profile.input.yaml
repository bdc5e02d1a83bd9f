# The pattern gives CAPA's node role the controllers' profile.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/*.cluster-api-provider-aws.sigs.k8s.io
      profile: capa/controllers
      release: 2.7.0
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/nodes.cluster-api-provider-aws.sigs.k8s.io/i-0a1b2c3d4e5f60718 is not authorized to perform: elasticloadbalancing:SetSecurityGroups on resource: arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/net/api/7 because no identity-based policy allows the elasticloadbalancing:SetSecurityGroups action
