# The controller was upgraded, its policy was not, and no release is declared.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/ingress
      profile: addon/aws-load-balancer-controller
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
upstreamPolicy: addon/aws-load-balancer-controller --release 2.7.2
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/ingress/1700000000 is not authorized to perform: elasticloadbalancing:DescribeListenerAttributes because no identity-based policy allows the elasticloadbalancing:DescribeListenerAttributes action
