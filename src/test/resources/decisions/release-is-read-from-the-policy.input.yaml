# With no configuration, the role's own policy tells its release.
upstreamPolicy: capa/controllers --release 2.6.1
denials: |
  AccessDenied: User: arn:aws:iam::111122223333:role/controllers.cluster-api-provider-aws.sigs.k8s.io is not authorized to perform: elasticloadbalancing:SetSecurityGroups
