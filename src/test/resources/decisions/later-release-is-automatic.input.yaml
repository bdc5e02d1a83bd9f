# CAPA 2.6.1 omits an action that 2.7.0 adds, and the caller is a user of any name.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:user/deployer
      profile: capa/controllers
      release: 2.6.1
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
upstreamPolicy: capa/controllers --release 2.6.1
denials: |
  An error occurred (AccessDenied): User: arn:aws:iam::111122223333:user/deployer is not authorized to perform: elasticloadbalancing:SetSecurityGroups on resource: arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/net/api/7 because no identity-based policy allows the elasticloadbalancing:SetSecurityGroups action
