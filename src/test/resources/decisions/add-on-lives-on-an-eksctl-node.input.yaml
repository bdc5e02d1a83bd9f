# The first call shows a fall back to the node's role. The second shows that the role has the policy.
denials: |
  E0102 03:04:05.000000 1 aws_manager.go:1] AccessDenied: User: arn:aws:sts::111122223333:assumed-role/eksctl-shop-nodegroup-a-NodeInstanceRole-AAAA/i-0a1b2c3d4e5f60718 is not authorized to perform: autoscaling:DescribeAutoScalingGroups
  E0102 03:04:06.000000 1 aws_manager.go:1] AccessDenied: User: arn:aws:sts::111122223333:assumed-role/eksctl-shop-nodegroup-b-NodeInstanceRole-BBBB/i-0a1b2c3d4e5f60719 is not authorized to perform: autoscaling:DescribeScalingActivities
