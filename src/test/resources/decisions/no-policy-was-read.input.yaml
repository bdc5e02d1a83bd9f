# Without the policy, only what was denied can be offered.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/masters.shop.example.com
      release: 1.34.3
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/masters.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: ec2:DescribeVpcs because no identity-based policy allows the ec2:DescribeVpcs action
