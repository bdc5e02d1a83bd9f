# The pattern also matches the roles of a cluster in a subdomain.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/*.shop.example.com
      cluster: shop.example.com
      release: 1.34.3
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
policy:
  Statement:
    - Effect: Allow
      Action: ec2:DescribeRegions
      Resource: "*"
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/masters.test.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: ec2:DescribeInstances because no identity-based policy allows the ec2:DescribeInstances action
