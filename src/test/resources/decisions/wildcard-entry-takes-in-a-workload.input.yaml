# The pattern also matches the role that kops made for a team's own service account.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/*.shop.example.com
      profile: kops/control-plane
      cluster: shop.example.com
      release: 1.34.3
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
denials: |
  AccessDenied: User: arn:aws:sts::111122223333:assumed-role/web.team-a.sa.shop.example.com/1 is not authorized to perform: ec2:DescribeRegions because no identity-based policy allows the ec2:DescribeRegions action
