# Karpenter's statements name the cluster and the region, which only the role's policy tells.
configuration:
  version: 1
  principals:
    - {match: "arn:aws:iam::111122223333:role/scaler", profile: addon/karpenter, release: 1.8.0}
upstreamPolicy: addon/karpenter --release 0.32.1 --cluster shop --region eu-west-1 --account 111122223333
denials: |
  AccessDenied: User: arn:aws:sts::111122223333:assumed-role/scaler/1700000000 is not authorized to perform: ec2:DescribeCapacityReservations because no identity-based policy allows the ec2:DescribeCapacityReservations action
