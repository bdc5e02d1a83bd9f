# The operator holds upstream's statement to the cluster's own region.
configuration:
  version: 1
  principals:
    - match: arn:aws:iam::111122223333:role/deployer
      profile: capa/controllers
      release: 2.7.0
      region: eu-west-1
  scopes:
    - {name: everything, principals: ["*"], actions: ["*"], mode: auto}
policy:
  Statement:
    - Effect: Allow
      Action: autoscaling:CreateOrUpdateTags
      Resource: "arn:aws:autoscaling:eu-west-1:111122223333:autoScalingGroup:*:autoScalingGroupName/*"
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/deployer/1700000000 is not authorized to perform: autoscaling:CreateOrUpdateTags on resource: arn:aws:autoscaling:us-west-2:111122223333:autoScalingGroup:1:autoScalingGroupName/pool because no identity-based policy allows the autoscaling:CreateOrUpdateTags action
