title: Node Termination Handler
description: The role of the AWS Node Termination Handler in queue mode
repository: aws/aws-node-termination-handler
oldest: 1.9.0
kopsProfile: kops/aws-node-termination-handler
serviceAccounts: ["*:aws-node-termination-handler", "*:*-aws-node-termination-handler", "*:aws-node-termination-handler-sa"]

policies:
  queue-processor:
    use: main
    description: The handler reads interruption notices from a queue
    files: [README.md]
    with: [sqs:ReceiveMessage]

siblings:
  - [sqs:ReceiveMessage, sqs:DeleteMessage]
