# The denial does not state its cause, and the role's own policy has a Deny.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/controllers.cluster-api-provider-aws.sigs.k8s.io
      release: 2.6.1
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
policy:
  Statement:
    - Effect: Deny
      Action: elasticloadbalancing:Set*
      Resource: "*"
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/controllers.cluster-api-provider-aws.sigs.k8s.io/i-0a1b2c3d4e5f60718 is not authorized to perform: elasticloadbalancing:SetSecurityGroups on resource: arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/net/api/7
