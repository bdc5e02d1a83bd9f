# kops 1.22.0 asked this call for a request tag, which it cannot carry. Later releases test the resource's tag.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/masters.shop.example.com
      release: 1.34.3
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
upstreamPolicy: kops/control-plane --release 1.22.0 --cluster shop.example.com --state-store s3://shop-state --dns-zone Z0SHOP
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/masters.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: elasticloadbalancing:CreateLoadBalancerListeners on resource: arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/web because no identity-based policy allows the elasticloadbalancing:CreateLoadBalancerListeners action
