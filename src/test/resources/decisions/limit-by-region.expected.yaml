findings:
  - verdict: approval
    notes: ["This patch lifts a limit ...only on arn:aws:autoscaling:eu-west-1:..."]
