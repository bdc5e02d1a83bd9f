# A team may want its nodes to assume roles. Nobody is told how to let every pod edit IAM.
denials: |
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/nodes.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: iam:AttachRolePolicy on resource: role nodes.shop.example.com
  An error occurred (AccessDenied): User: arn:aws:sts::111122223333:assumed-role/nodes.shop.example.com/i-0a1b2c3d4e5f60718 is not authorized to perform: sts:AssumeRole on resource: arn:aws:iam::111122223333:role/reports
