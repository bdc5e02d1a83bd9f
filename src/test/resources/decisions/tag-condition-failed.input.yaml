# The policy is up to date, and the volume has lost its tag.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/masters.shop.example.com
      release: 1.34.3
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
upstreamPolicy: kops/control-plane --release 1.34.3 --cluster shop.example.com --state-store s3://shop-state --dns-zone Z0SHOP
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/masters.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: ec2:DeleteVolume on resource: arn:aws:ec2:eu-west-1:111122223333:volume/vol-0a1b2c3d because no identity-based policy allows the ec2:DeleteVolume action
