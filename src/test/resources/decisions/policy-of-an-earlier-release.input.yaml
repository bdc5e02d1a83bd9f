# The cluster was upgraded, and its role was not.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/masters.shop.example.com
      release: 1.34.3
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
upstreamPolicy: kops/control-plane --release 1.26.6 --cluster shop.example.com --state-store s3://shop-state --dns-zone Z0SHOP
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/masters.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: sqs:ReceiveMessage because no identity-based policy allows the sqs:ReceiveMessage action
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/masters.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: autoscaling:CompleteLifecycleAction because no identity-based policy allows the autoscaling:CompleteLifecycleAction action
